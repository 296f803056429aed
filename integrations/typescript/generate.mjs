// Writes src/schema.ts from the OpenAPI document of the service at NOTEGROVE_URL.

import { writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const address = new URL(`${process.env.NOTEGROVE_URL ?? "http://127.0.0.1:8765"}/openapi.json`);
// A field that has a default is optional in a request.
const types = await openapiTS(address, { defaultNonNullable: false });
const notice = "// Written by generate.mjs from the OpenAPI document. Do not edit.\n\n";
writeFileSync(new URL("src/schema.ts", import.meta.url), notice + astToString(types));
