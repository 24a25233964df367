import { join } from "node:path";
import { output, scratchFolder } from "./child.ts";

export interface CertificateFiles {
  readonly folder: string;
  readonly certFile: string;
  readonly keyFile: string;
}

/** A new self-signed certificate for 127.0.0.1, as `tls.crt` and `tls.key` in a folder of their own. */
export async function makeCertificate(): Promise<CertificateFiles> {
  const folder: string = scratchFolder();
  const [certFile, keyFile] = [join(folder, "tls.crt"), join(folder, "tls.key")];
  const words =
    "req -x509 -nodes -days 1 -newkey rsa:2048 -subj /CN=berth -addext subjectAltName=IP:127.0.0.1";
  await output("openssl", [...words.split(" "), "-out", certFile, "-keyout", keyFile]);
  return { folder, certFile, keyFile };
}
