import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let viewer: vscode.Terminal | undefined;

function settings(): { path: string; flags: string[] } {
  const all = vscode.workspace.getConfiguration("woglac");
  return { path: all.get("path", "woglac"), flags: all.get("arguments", []) };
}

function workingDirectory(): string | undefined {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
}

async function restart(watcher: vscode.FileSystemWatcher): Promise<void> {
  await deactivate();
  const { path, flags } = settings();
  client = new LanguageClient(
    "woglac",
    "WOGLAC",
    { command: path, args: ["lsp", ...flags], options: { cwd: workingDirectory() } },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "woglac" })),
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      "WOGLAC's server did not start. Check the settings woglac.path and woglac.arguments.",
    );
  }
}

/** Shows the whole program that the current file is a part of. No shell sees the paths. */
async function view(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !client || !(await vscode.workspace.saveAll())) return;
  if (document.isUntitled) {
    void vscode.window.showErrorMessage("Save this file first, so that the viewer can follow it.");
    return;
  }
  const sources = await client.sendRequest<string[]>("woglac/sources", {
    textDocument: { uri: document.uri.toString() },
  });
  const { path, flags } = settings();
  const namesSources = flags.some((flag) => /^(-f|--sourceFile)/.test(flag));
  viewer?.dispose();
  viewer = vscode.window.createTerminal({
    name: "woglac view",
    shellPath: path,
    shellArgs: ["view", ...flags, ...(namesSources ? [] : sources.flatMap((source) => ["-f", source]))],
    cwd: workingDirectory(),
    isTransient: true,
  });
  viewer.show(true);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{woglac,vox,png}");
  context.subscriptions.push(
    watcher,
    vscode.commands.registerCommand("woglac.view", view),
    vscode.commands.registerCommand("woglac.restart", () => restart(watcher)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("woglac")) await restart(watcher);
    }),
  );
  await restart(watcher);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
