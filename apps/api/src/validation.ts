import { BerthError } from "@berth/core/errors";
import { limits, parse, strict } from "@berth/core/resources";
import type { FastifyInstance } from "fastify";
import type { TObject } from "typebox";

/** A query's text as the numbers and booleans that its schema asks for. Anything else is left to be refused. */
function typed({ properties }: TObject, query: Record<string, unknown>): Record<string, unknown> {
  for (const key in query) {
    const [{ type }, text] = [(properties[key] ?? {}) as { type?: string }, query[key]];
    if (text === "" && type === "string") delete query[key];
    else if (type === "integer" && /^\d+$/.test(String(text))) query[key] = Number(text);
    else if (type === "boolean" && (text === "true" || text === "false")) query[key] = text === "true";
  }
  return query;
}

/** Has core's schemas check requests, so that nothing is coerced or dropped, and errors read as they do for files. */
export function registerValidation(app: FastifyInstance): void {
  app.setValidatorCompiler<TObject>(({ schema, httpPart }) => (input: unknown) => {
    try {
      if (httpPart === "body" && (typeof input !== "object" || input === null)) {
        throw new BerthError("invalid", "The request body must be a JSON object.");
      }
      parse(schema, httpPart === "querystring" ? typed(schema, input as Record<string, unknown>) : input);
      return true;
    } catch (error) {
      return { error: error as Error };
    }
  });

  // A filter that a call does not have must not be passed over.
  app.addHook("onRoute", ({ url, schema }) => {
    if (schema && url.startsWith("/v1/")) schema.querystring ??= strict({});
  });

  // Bodies are JSON whatever their Content-Type, since `curl -d` labels them as a form.
  const parseJson = app.getDefaultJsonParser("error", "error");
  app.removeAllContentTypeParsers();
  for (const type of ["application/json", "*"]) {
    app.addContentTypeParser<string>(
      type,
      { parseAs: "string", bodyLimit: limits.requestBytes },
      (request, text, done) => {
        if (text === "") done(null, undefined);
        else void parseJson(request, text, done);
      },
    );
  }
}
