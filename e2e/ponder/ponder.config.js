import { createConfig } from "ponder";
import { parseAbi } from "viem";

const { RPC_URL, START_BLOCK, DATABASE_FOLDER } = process.env;
const range = { chain: "archive", startBlock: Number(START_BLOCK) };

export default createConfig({
  database: { kind: "pglite", directory: DATABASE_FOLDER },
  // Ponder starts each URL at 20 requests a second. Naming ours many times keeps that throttle out of its time.
  chains: { archive: { id: 31337, rpc: Array(200).fill(RPC_URL) } },
  contracts: {
    Core: {
      ...range,
      address: "0xaD46f1Eba2fe9cBB689D2874a52039192F2ac821",
      abi: parseAbi([
        "event OrderCreated(uint256 indexed orderId, address indexed requestor, address indexed provider, uint256 budget, address paymentToken, uint256 deliveryWindow, string serviceId, bool isFundOrder, bool needEvaluation, bytes fundParams)",
        "event OrderPaid(uint256 indexed orderId)",
        "event OrderDelivered(uint256 indexed orderId, bytes deliveryData, uint256 deliveredAt)",
        "event OrderCleared(uint256 indexed orderId, bytes deliveryData)",
        "event OrderRejected(uint256 indexed orderId, address rejectedBy, string reason)",
        "event OrderExpired(uint256 indexed orderId)",
      ]),
    },
    Vault: {
      ...range,
      address: "0x33ECdcC8dD32330ec5a62AB1986F25ED5B5D170d",
      abi: parseAbi([
        "event EscrowLocked(uint256 indexed orderId, address token, uint256 amount)",
        "event PaymentReleased(uint256 indexed orderId, address provider, uint256 providerAmount, address treasury, uint256 platformFee)",
        "event EscrowRefunded(uint256 indexed orderId, address requestor, uint256 amount)",
      ]),
    },
  },
});
