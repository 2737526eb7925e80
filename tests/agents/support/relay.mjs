// Runs inside a network namespace: offers the mock's Unix socket on a loopback port, and runs a CLI beside it.
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import process from "node:process";

const [socketPath, port, program, ...args] = process.argv.slice(2);

createServer((client) => {
  const mock = connect(socketPath);
  client.pipe(mock).pipe(client);
  client.on("error", () => mock.destroy());
  mock.on("error", () => client.destroy());
}).listen(Number(port), "127.0.0.1", () => {
  spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});
