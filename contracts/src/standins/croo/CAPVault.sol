// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";

/// @notice Stands in for CROO's escrow. Its events are the reported ones; its functions' arguments are our own.
contract CAPVault {
    using SafeERC20 for IERC20;

    struct Escrow {
        IERC20 token;
        address requestor;
        uint256 amount;
    }

    uint256 private constant FEE_BPS = 1_000;

    address public immutable core;
    address public immutable treasury;
    mapping(uint256 orderId => Escrow) public escrows;

    event EscrowLocked(uint256 indexed orderId, address token, uint256 amount);
    event PaymentReleased(
        uint256 indexed orderId,
        address provider,
        uint256 providerAmount,
        address treasury,
        uint256 platformFee
    );
    event EscrowRefunded(uint256 indexed orderId, address requestor, uint256 amount);

    error NotCore();

    modifier onlyCore() {
        require(msg.sender == core, NotCore());
        _;
    }

    constructor(address core_, address treasury_) {
        (core, treasury) = (core_, treasury_);
    }

    function setupEscrow(uint256 orderId, IERC20 token, address requestor, uint256 amount) external onlyCore {
        escrows[orderId] = Escrow(token, requestor, amount);
        token.safeTransferFrom(requestor, address(this), amount);
        emit EscrowLocked(orderId, address(token), amount);
    }

    function releasePayment(uint256 orderId, address provider) external onlyCore {
        Escrow memory escrow = _take(orderId);
        uint256 fee = escrow.amount * FEE_BPS / 10_000;
        escrow.token.safeTransfer(provider, escrow.amount - fee);
        escrow.token.safeTransfer(treasury, fee);
        emit PaymentReleased(orderId, provider, escrow.amount - fee, treasury, fee);
    }

    function refundEscrow(uint256 orderId) external onlyCore {
        Escrow memory escrow = _take(orderId);
        escrow.token.safeTransfer(escrow.requestor, escrow.amount);
        emit EscrowRefunded(orderId, escrow.requestor, escrow.amount);
    }

    function _take(uint256 orderId) private returns (Escrow memory escrow) {
        escrow = escrows[orderId];
        delete escrows[orderId];
    }
}
