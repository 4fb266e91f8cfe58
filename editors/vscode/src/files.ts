// The files that the server is told about. They are matched by name, because a shader's language
// id depends on the other extensions that are installed, and this one registers none.

import * as vscode from "vscode";
import { ambiguous, hosts, shaders } from "./suffixes.json";

const SHADER_LANGUAGES = ["glsl", "hlsl", "slang", "wgsl", "wesl", "shaderlab"];
const CONFIGURATION = "shaderlayout.toml";

const anyOf = (suffixes: string[], ...names: string[]) =>
  `**/{${[...suffixes.map((suffix) => `*.${suffix}`), ...names].join(",")}}`;

// Other schemes, such as git's, are old versions of files that the server already has.
const selector = (pattern: string) => [
  { scheme: "file", pattern },
  ...["file", "untitled"].flatMap((scheme) =>
    SHADER_LANGUAGES.map((language) => ({ scheme, language })),
  ),
];

export const SHADER_SUFFIXES = [...shaders, ...ambiguous];
export const ALL_FILES = anyOf([...SHADER_SUFFIXES, ...hosts], CONFIGURATION);
export const ALL_DOCUMENTS = selector(ALL_FILES);

// Files that show that a project has shaders. One with an ambiguous suffix, such as F#'s, does not.
const TELLING_FILES = anyOf(shaders, CONFIGURATION);

export const isShader = (document: vscode.TextDocument) =>
  vscode.languages.match(selector(anyOf(SHADER_SUFFIXES)), document) > 0;

export const needsServer = (document: vscode.TextDocument) =>
  vscode.languages.match(selector(TELLING_FILES), document) > 0;

export async function workspaceNeedsServer(): Promise<boolean> {
  if (vscode.workspace.textDocuments.some(needsServer)) return true;
  const found = await vscode.workspace.findFiles(TELLING_FILES, "**/{node_modules,.*}/**", 1);
  return found.length > 0;
}
