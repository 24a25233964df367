export interface Schema {
  readonly type?: string | string[];
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly patternProperties?: Readonly<Record<string, Schema>>;
}

export interface Field {
  readonly path: string;
  readonly schema: Schema;
  readonly isRequired: boolean;
}

export const code = (text: string): string => `\`${text}\``;

/** Keeps a placeholder such as <name> from being read as HTML. */
export const prose = (text = ""): string =>
  text.replaceAll(/`[^`]*`|</g, (found) => (found === "<" ? "&lt;" : found));

export function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [titles, titles.map(() => "---"), ...rows].map(line).join("\n");
}

/** Every field, nested ones too, except those within the fields that `isWhole` picks. */
export function fieldsOf(
  schema: Schema,
  isWhole: (field: Field) => boolean = () => false,
  prefix = "",
): Field[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, own]) => {
    const field: Field = {
      path: prefix + name,
      schema: own,
      isRequired: schema.required?.includes(name) ?? false,
    };
    if (isWhole(field)) return [field];
    return [field, ...fieldsOf(own.items ?? own, isWhole, `${field.path}${own.items ? "[]" : ""}.`)];
  });
}

function typeOf(schema: Schema): string {
  const { type = "any", items, minimum, maximum, patternProperties, properties } = schema;
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (items) return `list of ${typeOf(items)}`;
  if (patternProperties) return `map to ${typeOf(Object.values(patternProperties)[0]!)}`;
  if (properties?.matchLabels) return "label selector";
  if (minimum !== undefined) return maximum === undefined ? `${minimum} or more` : `${minimum} to ${maximum}`;
  return [type].flat().join(" or ");
}

export function fieldTable(title: string, fields: readonly Field[]): string {
  const row = ({ path, schema, isRequired }: Field): string[] => [
    code(path) + (isRequired ? " (required)" : ""),
    typeOf(schema),
    prose(schema.description),
  ];
  return table([title, "Type", "Meaning"], fields.map(row));
}
