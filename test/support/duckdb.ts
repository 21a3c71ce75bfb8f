import { DuckDBInstance } from '@duckdb/node-api';

const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** A new database that holds some objects of columns, by name. Its `run` gives a query's rows as records. */
export async function openDuckDb(tables) {
  const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const run = async (sql) => (await connection.runAndReadAll(sql)).getRowObjects();
  for (const [name, columns] of Object.entries(tables)) {
    const all = Object.values(columns).map((cells) => Array.from(cells));
    const typeOf = (cells) =>
      cells.some((cell) => typeof cell === 'string')
        ? 'VARCHAR'
        : cells.some((cell) => cell instanceof Date)
          ? 'TIMESTAMP'
          : 'DOUBLE';
    const fields = Object.keys(columns).map((column, j) => `${quoted(column)} ${typeOf(all[j])}`);
    await run(`CREATE TABLE ${quoted(name)} (${fields.join(', ')})`);
    const appender = await connection.createAppender(name);
    for (const row of all[0].keys()) {
      for (const cell of all.map((cells) => cells[row])) {
        if (cell === null) appender.appendNull();
        else if (typeof cell === 'number') appender.appendDouble(cell);
        else appender.appendVarchar(cell instanceof Date ? cell.toISOString().slice(0, -1) : cell);
      }
      appender.endRow();
    }
    appender.closeSync();
  }
  return { run, close: () => connection.closeSync() };
}
