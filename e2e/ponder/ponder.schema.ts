// Capo's `chain_orders`, column for column and with its indexes.
import { index, onchainTable } from "ponder";

export const orders = onchainTable(
  "chain_orders",
  (t) => {
    const step = (name: string) => ({ [`${name}_block`]: t.integer(), [`${name}_at`]: t.integer(), [`${name}_tx`]: t.text() });
    return {
      id: t.integer().primaryKey(),
      last_block: t.integer().notNull(),
      buyer: t.text(),
      provider: t.text(),
      service: t.text(),
      price: t.integer(),
      ending: t.text(),
      ...step("created"),
      ...step("paid"),
      ...step("delivered"),
      ...step("ended"),
    };
  },
  (table) => ({
    byBlock: index().on(table.last_block),
    byBuyer: index().on(table.buyer, table.id),
    byProvider: index().on(table.provider, table.id),
  }),
);
