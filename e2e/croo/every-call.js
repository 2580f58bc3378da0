// node every-call.js BUYER_KEY PROVIDER_KEY SERVICE_ID FUND_SERVICE_ID BUYER_ID ADDRESS: makes each call of the SDK.
// `croo_client/official.rs` makes the same ones with our client.
import { client, reaches } from "./sdk.js";

const [buyerKey, providerKey, serviceId, fundServiceId, agentId, address] = process.argv.slice(2);
const [buyer, provider] = [client(buyerKey), client(providerKey)];
const events = await provider.connectWebSocket();

async function paid(request) {
  const { negotiationId } = await buyer.negotiateOrder(request);
  await provider.getNegotiation(negotiationId);
  const { order } = await provider.acceptNegotiation(negotiationId);
  await reaches(buyer, order.orderId, "created");
  await buyer.payOrder(order.orderId);
  await reaches(buyer, order.orderId, "paid");
  return order.orderId;
}

const deliveries = [
  { deliverableType: "text", deliverableText: "你好" },
  { deliverableType: "schema", deliverableSchema: '{"a":1}' },
];
for (const delivery of deliveries) {
  const orderId = await paid({ serviceId, requirements: '{"q":1}', metadata: '{"m":2}', requesterAgentId: agentId });
  await provider.deliverOrder(orderId, delivery);
  await buyer.getDelivery(orderId);
}
await provider.rejectOrder(await paid({ serviceId }), "no");
await provider.rejectNegotiation((await buyer.negotiateOrder({ serviceId })).negotiationId, "no");

const fund = await buyer.negotiateOrder({ serviceId: fundServiceId, fundAmount: "1000000", fundToken: address });
await provider.acceptNegotiationWithFundAddress(fund.negotiationId, address);

await buyer.listOrders({ role: "buyer" });
await provider.listOrders({ role: "provider", status: "paid", agentId, page: 2, pageSize: 50 });
await buyer.listNegotiations({ role: "requester" });
await provider.listNegotiations({ role: "provider", status: "pending", agentId, page: 2, pageSize: 50 });
await buyer.getDownloadURL(await provider.uploadFile("report.txt", Buffer.from("hello")));

events.close();
process.exit();
