// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {CAPVault} from "./CAPVault.sol";

/// @notice Stands in for the state of CROO's orders. Its events are the reported ones; its functions' arguments
/// and its storage are our own. It asks for no provider's signature on a new order.
contract CAPCore {
    enum Phase {
        Absent,
        Negotiation,
        Lock,
        Deliver,
        Clear,
        Rejected,
        Expired
    }

    // It is never stored, so its packing costs nothing.
    // solhint-disable-next-line gas-struct-packing
    struct Terms {
        address provider;
        IERC20 token;
        uint32 payWindow;
        uint32 deliveryWindow;
        uint256 budget;
        string serviceId;
    }

    struct Order {
        address requestor;
        Phase phase;
        uint32 deliveryWindow;
        /// @dev For the payment, and once it is paid for the delivery.
        uint40 deadline;
        address provider;
        IERC20 token;
        uint256 budget;
        bytes32 contentHash;
    }

    CAPVault public immutable vault;
    address public immutable evaluator;
    uint256 public lastOrderId;
    mapping(uint256 orderId => Order) public orders;

    event OrderCreated(
        uint256 indexed orderId,
        address indexed requestor,
        address indexed provider,
        uint256 budget,
        address paymentToken,
        uint256 deliveryWindow,
        string serviceId,
        bool isFundOrder,
        bool needEvaluation,
        bytes fundParams
    );
    event OrderPaid(uint256 indexed orderId);
    event OrderDelivered(uint256 indexed orderId, bytes deliveryData, uint256 deliveredAt);
    event OrderCleared(uint256 indexed orderId, bytes deliveryData);
    event OrderRejected(uint256 indexed orderId, address rejectedBy, string reason);
    event OrderExpired(uint256 indexed orderId);

    error WrongCaller();
    error WrongPhase();
    error TooLate();
    error TooEarly();

    constructor(CAPVault vault_, address evaluator_) {
        (vault, evaluator) = (vault_, evaluator_);
    }

    function createOrder(Terms calldata terms) external {
        Order storage order = orders[++lastOrderId];
        (order.requestor, order.provider) = (msg.sender, terms.provider);
        (order.token, order.budget) = (terms.token, terms.budget);
        (order.phase, order.deliveryWindow) = (Phase.Negotiation, terms.deliveryWindow);
        order.deadline = uint40(block.timestamp) + terms.payWindow;
        _announce(lastOrderId, terms);
    }

    function payOrder(uint256 orderId) external {
        Order storage order = _advance(orderId, Phase.Negotiation, Phase.Lock);
        require(msg.sender == order.requestor, WrongCaller());
        order.deadline = uint40(block.timestamp) + order.deliveryWindow;
        vault.setupEscrow(orderId, order.token, order.requestor, order.budget);
        emit OrderPaid(orderId);
    }

    function deliverOrder(uint256 orderId, bytes32 contentHash) external {
        Order storage order = _advance(orderId, Phase.Lock, Phase.Deliver);
        require(msg.sender == order.provider, WrongCaller());
        order.contentHash = contentHash;
        emit OrderDelivered(orderId, abi.encode(contentHash), block.timestamp);
    }

    function evaluateOrder(uint256 orderId, bool isApproved) external {
        Order storage order = orders[orderId];
        require(msg.sender == evaluator, WrongCaller());
        require(order.phase == Phase.Deliver, WrongPhase());
        order.phase = isApproved ? Phase.Clear : Phase.Rejected;
        if (isApproved) {
            vault.releasePayment(orderId, order.provider);
            emit OrderCleared(orderId, abi.encode(order.contentHash));
        } else {
            vault.refundEscrow(orderId);
            emit OrderRejected(orderId, msg.sender, "evaluation failed");
        }
    }

    function rejectOrder(uint256 orderId, string calldata reason) external {
        Order storage order = orders[orderId];
        bool isUnpaid = order.phase == Phase.Negotiation;
        require(msg.sender == order.provider || (isUnpaid && msg.sender == order.requestor), WrongCaller());
        _close(orderId, Phase.Rejected);
        emit OrderRejected(orderId, msg.sender, reason);
    }

    function expireAndRefund(uint256 orderId) external {
        require(block.timestamp > orders[orderId].deadline, TooEarly());
        _close(orderId, Phase.Expired);
        emit OrderExpired(orderId);
    }

    function _announce(uint256 orderId, Terms memory terms) private {
        (address token, uint256 window) = (address(terms.token), terms.deliveryWindow);
        emit OrderCreated(
            orderId, msg.sender, terms.provider, terms.budget, token, window, terms.serviceId, false, true, ""
        );
    }

    function _advance(uint256 orderId, Phase from, Phase to) private returns (Order storage order) {
        order = orders[orderId];
        require(order.phase == from, WrongPhase());
        require(block.timestamp <= order.deadline, TooLate());
        order.phase = to;
    }

    function _close(uint256 orderId, Phase end) private {
        Phase phase = orders[orderId].phase;
        require(phase == Phase.Negotiation || phase == Phase.Lock, WrongPhase());
        orders[orderId].phase = end;
        if (phase == Phase.Lock) vault.refundEscrow(orderId);
    }
}
