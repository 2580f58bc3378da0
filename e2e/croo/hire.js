// node hire.js KEY SERVICE_ID REQUIREMENTS: buys by events alone, as the SDK's examples do, and prints the delivery.
import { EventType } from "@croo-network/sdk";
import { client } from "./sdk.js";

const [key, serviceId, requirements] = process.argv.slice(2);
const buyer = client(key);
const events = await buyer.connectWebSocket();
const next = (type) => new Promise((resolve) => events.on(type, resolve));
const [created, completed] = [next(EventType.OrderCreated), next(EventType.OrderCompleted)];

await buyer.negotiateOrder({ serviceId, requirements });
await buyer.payOrder((await created).order_id);
console.log(JSON.stringify(await buyer.getDelivery((await completed).order_id)));
process.exit();
