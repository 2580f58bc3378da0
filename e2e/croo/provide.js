// node provide.js KEY: sells its requirements back as a `schema` delivery, until it is killed.
import { DeliverableType, EventType } from "@croo-network/sdk";
import { client } from "./sdk.js";

const provider = client(process.argv[2]);
const events = await provider.connectWebSocket();

events.on(EventType.NegotiationCreated, (event) => provider.acceptNegotiation(event.negotiation_id));
events.on(EventType.OrderPaid, async (event) => {
  const { requirements } = await provider.getNegotiation(event.negotiation_id);
  const deliverableSchema = JSON.stringify({ asked: JSON.parse(requirements), by: "sdk" });
  await provider.deliverOrder(event.order_id, { deliverableType: DeliverableType.Schema, deliverableSchema });
});
