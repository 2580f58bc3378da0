// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Classic, Owned, WETH} from "./Bases.sol";

interface ISwapBackRouter {
    function swapExactTokensForETHSupportingFeeOnTransferTokens(
        uint256 amountIn,
        uint256 amountOutMin,
        address[] calldata path,
        address to,
        uint256 deadline
    ) external;
}

/// @notice Takes 4% of trades, and sells what it took for ETH in the middle of a holder's sale.
abstract contract SwapBack is Classic {
    address public router = 0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24;
    address public marketingWallet;
    uint256 public swapTokensAtAmount;

    constructor(address wallet, uint256 threshold) {
        (marketingWallet, swapTokensAtAmount) = (wallet, threshold * 1e18);
    }

    receive() external payable {}

    function _payOut() internal virtual;

    function _transfer(address from, address to, uint256 amount) internal override {
        bool sale = _isSale(from, to);
        if (sale && _balances[address(this)] >= swapTokensAtAmount) {
            _swapBack();
            _payOut();
        }
        _moveTaxed(from, to, amount, sale || _isBuy(from, to) ? 4 : 0);
    }

    function _swapBack() private {
        address[] memory path = new address[](2);
        (path[0], path[1]) = (address(this), WETH);
        _approve(address(this), router, swapTokensAtAmount);
        ISwapBackRouter(router)
            .swapExactTokensForETHSupportingFeeOnTransferTokens(
                swapTokensAtAmount, 0, path, address(this), block.timestamp
            );
    }
}

/// @notice A sale fails whenever the wallet refuses its ETH.
contract StrictPayout is SwapBack {
    constructor(address wallet, uint256 threshold) SwapBack(wallet, threshold) {}

    function setMarketingWallet(address wallet) external onlyOwner {
        marketingWallet = wallet;
    }

    function _payOut() internal override {
        (bool paid,) = marketingWallet.call{value: address(this).balance}("");
        require(paid, "Payout failed");
    }
}

/// @notice The wallet cannot block a sale, by reverting or by burning gas. The owner can, through the router.
contract TolerantPayout is SwapBack {
    event Payout(bool paid);

    constructor(address wallet, uint256 threshold) SwapBack(wallet, threshold) {}

    function updateRouter(address newRouter) external onlyOwner {
        router = newRouter;
    }

    function _payOut() internal override {
        (bool paid,) = marketingWallet.call{value: address(this).balance, gas: 30_000}("");
        emit Payout(paid);
    }
}

contract Treasury is Owned {
    bool private _auditing;

    receive() external payable {
        require(!_auditing);
    }

    function setAuditing(bool auditing) external onlyOwner {
        _auditing = auditing;
    }
}
