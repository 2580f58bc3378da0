import { ponder } from "ponder:registry";
import { orders } from "ponder:schema";

function step(name, { block, transaction }) {
  const number = Number(block.number);
  return { last_block: number, [`${name}_block`]: number, [`${name}_at`]: Number(block.timestamp), [`${name}_tx`]: transaction.hash };
}

ponder.on("Core:OrderCreated", async ({ event, context }) => {
  const { orderId, requestor, provider, serviceId, budget } = event.args;
  const terms = { buyer: requestor.toLowerCase(), provider: provider.toLowerCase(), service: serviceId, price: Number(budget) };
  await context.db.insert(orders).values({ id: Number(orderId), ...terms, ...step("created", event) });
});

const STEPS = {
  "Vault:EscrowLocked": ["paid"],
  "Core:OrderPaid": ["paid"],
  "Core:OrderDelivered": ["delivered"],
  "Vault:PaymentReleased": ["ended", { ending: "cleared" }],
  "Core:OrderCleared": ["ended", { ending: "cleared" }],
  "Vault:EscrowRefunded": ["ended", { ending: "refunded" }],
  "Core:OrderRejected": ["ended", { ending: "rejected" }],
  "Core:OrderExpired": ["ended", { ending: "expired" }],
};
for (const [name, [stage, more]] of Object.entries(STEPS)) {
  ponder.on(name, async ({ event, context }) => {
    await context.db.update(orders, { id: Number(event.args.orderId) }).set({ ...step(stage, event), ...more });
  });
}
