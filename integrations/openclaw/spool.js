// A queue on disk, one file for each delivery. The only code that writes files.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const WAITING = /^\d{16}-\d+\.json$/;

export class Spool {
  #last = 0;

  constructor(folder) {
    this.folder = folder;
  }

  add(item) {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // The names keep the order even if the clock is set back.
    const newest = Number.parseInt(this.waiting().at(-1) ?? "0", 10);
    this.#last = Math.max(Date.now(), this.#last + 1, newest + 1);
    const path = join(this.folder, `${String(this.#last).padStart(16, "0")}-${process.pid}.json`);
    writeFileSync(`${path}.part`, JSON.stringify(item), { mode: 0o600, flush: true });
    renameSync(`${path}.part`, path);
  }

  /** Names, oldest first. */
  waiting() {
    return unlessMissing(() => readdirSync(this.folder))?.filter((name) => WAITING.test(name)).sort() ?? [];
  }

  /** Undefined if another process has delivered it meanwhile. */
  read(name) {
    return unlessMissing(() => JSON.parse(readFileSync(join(this.folder, name), "utf8")));
  }

  remove(name) {
    rmSync(join(this.folder, name), { force: true });
  }

  setAside(name) {
    unlessMissing(() => renameSync(join(this.folder, name), join(this.folder, `${name}.refused`)));
  }
}

function unlessMissing(action) {
  try {
    return action();
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}
