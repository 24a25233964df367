export interface ManagedFieldsEntry {
  manager?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: Record<string, unknown>;
}

export interface ObjectMetadata {
  readonly name: string;
  readonly namespace?: string;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly managedFields?: readonly ManagedFieldsEntry[];
}

export interface PortEntry {
  readonly name?: string;
  readonly protocol?: string;
  readonly port: number;
  readonly nodePort?: number;
}

/** The parts of a Service that bear on node ports. Without a `resourceVersion` it is a manifest. */
export interface ServiceObject {
  readonly metadata: ObjectMetadata;
  readonly spec?: {
    readonly type?: string;
    readonly ports?: readonly PortEntry[];
    readonly externalTrafficPolicy?: string;
    readonly healthCheckNodePort?: number;
    readonly allocateLoadBalancerNodePorts?: boolean;
  };
}

/** The fields of a JSON object kept in an annotation. Anyone may edit one, so other text counts as no fields. */
export function annotationFields(metadata: ObjectMetadata, name: string): Record<string, unknown> {
  const text: string | undefined = metadata.annotations?.[name];
  try {
    return text ? { ...(JSON.parse(text) as object) } : {};
  } catch {
    return {};
  }
}
