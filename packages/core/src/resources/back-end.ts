import { type Static, Type } from "typebox";
import { dnsLabel, objectName, strict } from "./fields.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

export const backEnd = strict(
  {
    ingressNginx: Optional(
      strict(
        {
          namespace: dnsLabel("The ingress controller's namespace."),
          service: dnsLabel("The ingress controller's Service."),
          tcpConfigMap: Optional(objectName("The ConfigMap of TCP services.")),
          udpConfigMap: Optional(objectName("The ConfigMap of UDP services.")),
        },
        "Publish on a running ingress-nginx.",
      ),
    ),
    gateway: Optional(
      strict(
        { namespace: dnsLabel("The Gateway's namespace."), name: objectName("The Gateway.") },
        "Publish as listeners and routes of a Gateway.",
      ),
    ),
    git: Optional(
      strict(
        {
          url: Type.String({
            minLength: 1,
            maxLength: 2048,
            description:
              "The repository: ssh://, user@host:path, https:// or an absolute path. No credentials.",
          }),
          branch: Optional(
            Type.String({
              minLength: 1,
              maxLength: 255,
              description: "Default: the repository's default branch.",
            }),
          ),
          path: Type.String({
            minLength: 1,
            maxLength: 1024,
            description: "The HelmRelease file, from the repository's root.",
          }),
          release: Optional(objectName("The HelmRelease's name, if the file has several of ingress-nginx.")),
        },
        "Publish by editing an ingress-nginx HelmRelease in a git repository.",
      ),
    ),
    address: Optional(
      Type.String({
        minLength: 1,
        maxLength: 253,
        description: "The host name or address that clients connect to. Default: what the back end reports.",
      }),
    ),
  },
  "Port: where forwards are published. Give one back end.",
);

export type BackEndSpec = Static<typeof backEnd>;
export type GitSpec = NonNullable<BackEndSpec["git"]>;

/** Names the outside thing whose ports a pool hands out. Pools with different IDs may overlap. It is stored. */
export function backEndId({ ingressNginx, gateway, git }: BackEndSpec): string {
  if (ingressNginx) return `ingressNginx:${ingressNginx.namespace}/${ingressNginx.service}`;
  if (gateway) return `gateway:${gateway.namespace}/${gateway.name}`;
  return `git:${git?.url}#${git?.branch ?? ""}:${git?.path}${git?.release ? `#${git.release}` : ""}`;
}

const user = String.raw`(\w[\w.+-]*@)?`;
const host = String.raw`(\w[\w.-]*|\[[\da-f:.]+\])`;
const folder = String.raw`[\w.~%+@/-]`;
/** None of these can be read as an option or a remote helper, or has room for a password. */
const repositoryForms: readonly RegExp[] = [
  new RegExp(String.raw`^ssh://${user}${host}(:\d+)?/${folder}+$`, "i"),
  new RegExp(String.raw`^https://${host}(:\d+)?/${folder}+$`, "i"),
  new RegExp(String.raw`^${user}${host}:(?!//|-|[^/]*@)${folder}+$`, "i"),
  /^(file:\/\/)?\/\P{C}+$/u,
];
/** What git's check-ref-format refuses, and a leading dash. */
const badBranch = /[\p{C}\s~^:?*[\\]|\.\.|@\{|\/\/|^[-/]|[/.]$|(^|\/)\.|\.lock(\/|$)|^@$/u;

/** No message quotes the URL, since a refused one may hold a password. */
function* checkGit({ url, branch, path }: GitSpec): Iterable<Problem> {
  if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/@]*:[^/]*@/i.test(url)) {
    yield {
      field: "forward.git.url",
      cause: "must not hold credentials; give them with --git-credentials or --ssh-key",
    };
  } else if (!repositoryForms.some((form) => form.test(url))) {
    const cause =
      "must be ssh://[user@]host[:port]/path, user@host:path, https://host/path or an absolute path";
    yield { field: "forward.git.url", cause };
  }
  if (branch !== undefined && badBranch.test(branch)) {
    yield { field: "forward.git.branch", cause: "is not a name that git allows for a branch" };
  }
  if (path.split("/").some((part) => /^(\.{0,2}|\.git)$|[\p{C}\\"]/iu.test(part))) {
    const cause =
      'must be a plain path from the repository\'s root, such as ingress/release.yaml, with no leading "/", "." or ".."';
    yield { field: "forward.git.path", cause };
  }
}

export function* checkBackEnd({ address, ...kinds }: BackEndSpec): Iterable<Problem> {
  if (Object.keys(kinds).length !== 1) {
    yield { field: "forward", cause: "needs exactly one of ingressNginx, gateway and git" };
  }
  if (address !== undefined && !/^([a-z\d][a-z\d.-]*|[a-f\d]*:[a-f\d]*:[a-f\d:.]*)$/i.test(address)) {
    yield { field: "forward.address", cause: "must be a host name or an IP address, with no port" };
  }
  const { tcpConfigMap, udpConfigMap } = kinds.ingressNginx ?? {};
  if (kinds.ingressNginx && tcpConfigMap === udpConfigMap) {
    yield {
      field: "forward.ingressNginx",
      cause: "needs tcpConfigMap, udpConfigMap or both, and they must differ",
    };
  }
  if (kinds.git) yield* checkGit(kinds.git);
}
