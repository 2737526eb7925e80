import type { RouteQueries } from "../../../core/routes/queries_port.ts";
import { Conditions, type Reader } from "../reader.ts";

/** The SQL behind `store.routes`. */
export function routeQueries(reader: Reader): RouteQueries {
  const { driver } = reader;
  const items = (clauses: string, ...params: (string | number)[]) => reader.select("workItems", clauses, params);
  return {
    async named(reference) {
      const column = /^[0-9a-f]{32}$/.test(reference) ? "id" : "name";
      return (await reader.select("routes", `WHERE ${column} = ?1`, [reference])).find((route) => !route.archivedName);
    },
    itemsWithKeys: (keys) => items(`WHERE ${driver.among("unique_key", "?1")}`, JSON.stringify(keys)),
    itemsWithIdPrefix: (prefix) => reader.withIdPrefix("workItems", prefix),
    items({ status, routeKey }, page) {
      const conditions = new Conditions().compare("status =", status).compare("route_key =", routeKey);
      const clauses = `${conditions.where} ORDER BY id DESC ${conditions.page(page)}`;
      return reader.select("workItems", clauses, conditions.params);
    },
    itemsBetween: (afterId, beforeId, limit) =>
      items("WHERE id > ?1 AND id < ?2 ORDER BY id LIMIT ?3", afterId, beforeId, limit),
    signedFor: (itemIds) =>
      reader.select("signedDeliveries", `WHERE ${driver.among("item_id", "?1")}`, [JSON.stringify(itemIds)]),
    invocations: ({ limit, offset = 0 }) =>
      reader.select("invocations", "ORDER BY id DESC LIMIT ?1 OFFSET ?2", [limit, offset]),
    inLine: (lineId, limit) => items("WHERE line_id = ?1 ORDER BY line_limit DESC, id LIMIT ?2", lineId, limit),
    queued: (limit) => items("WHERE due_at IS NOT NULL ORDER BY due_at, id LIMIT ?1", limit),
    waitingOf: (routeName, afterId, limit) =>
      items("WHERE waits_in_route = ?1 AND id > ?2 ORDER BY id LIMIT ?3", routeName, afterId, limit),
    async dueLoopIds(now, limit) {
      // The sum keeps the planner on the index of due loops.
      const sql = "SELECT id FROM loops WHERE wake_at <= ?1 AND archived_at + 1 = 0 ORDER BY wake_at LIMIT ?2";
      return (await driver.query<{ id: string }>(sql, [now, limit])).map(({ id }) => id);
    },
  };
}
