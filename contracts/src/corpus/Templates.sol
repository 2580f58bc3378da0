// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC20FlashMint} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20FlashMint.sol";
import {ERC20Permit} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Permit.sol";
import {ERC20Votes} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Votes.sol";
import {Nonces} from "@openzeppelin/contracts/utils/Nonces.sol";

import {Classic, Ledger, NAME, Owned, SUPPLY, SYMBOL, WETH} from "./Bases.sol";
import {Reflection} from "./LookAlikes.sol";
import {ISwapBackRouter} from "./SwapBacks.sol";

// The shapes that are copied most often.

/// @notice Opening limits, a bot list, and a fee swap that waits for buyers and allows three sales a block.
contract MemeLaunch is Classic {
    address private constant ROUTER = 0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24;
    address private immutable _taxWallet = msg.sender;
    mapping(address => bool) private _bots;
    uint256 public maxWallet = SUPPLY / 50;
    uint256 private _buys;
    uint256 private _sales;
    uint256 private _lastSaleBlock;
    uint256 private _tax = 5;

    receive() external payable {}

    function removeLimits() external onlyOwner {
        maxWallet = SUPPLY;
    }

    function addBots(address[] calldata bots) external onlyOwner {
        for (uint256 i; i < bots.length; ++i) {
            _bots[bots[i]] = true;
        }
    }

    function reduceFee(uint256 tax) external {
        require(msg.sender == _taxWallet && tax <= _tax);
        _tax = tax;
    }

    function manualSwap() external {
        require(msg.sender == _taxWallet);
        _swap(_balances[address(this)]);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_bots[from] && !_bots[to]);
        (bool buy, bool sale) = (_isBuy(from, to), _isSale(from, to));
        if (buy) {
            require(_balances[to] + amount <= maxWallet, "Exceeds the maxWalletSize");
            ++_buys;
        }
        if (sale && _balances[address(this)] > SUPPLY / 1_000 && _buys > 20) {
            if (block.number > _lastSaleBlock) _sales = 0;
            require(_sales++ < 3, "Only 3 sells per block");
            _lastSaleBlock = block.number;
            _swap(amount < SUPPLY / 1_000 ? amount : SUPPLY / 1_000);
        }
        _moveTaxed(from, to, amount, buy || sale ? _tax : 0);
    }

    function _swap(uint256 amount) private {
        address[] memory path = new address[](2);
        (path[0], path[1]) = (address(this), WETH);
        _approve(address(this), ROUTER, amount);
        ISwapBackRouter(ROUTER)
            .swapExactTokensForETHSupportingFeeOnTransferTokens(amount, 0, path, _taxWallet, block.timestamp);
    }
}

/// @notice Like SafeMoon, its ownership can be put away for a time and taken back.
contract LockableReflection is Reflection, Owned {
    address private _previousOwner;
    uint256 private _lockTime;
    uint256 private _maxTx = type(uint256).max;

    function lock(uint256 time) external onlyOwner {
        (_previousOwner, owner, _lockTime) = (owner, address(0), block.timestamp + time);
    }

    function unlock() external {
        require(msg.sender == _previousOwner && block.timestamp > _lockTime);
        owner = _previousOwner;
    }

    function setMaxTxPercent(uint256 percent) external onlyOwner {
        _maxTx = SUPPLY * percent / 100;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(amount <= _maxTx);
        super._transfer(from, to, amount);
    }
}

/// @notice Like Solady's, it gives Permit2 an endless allowance that cannot be changed.
contract FixedPermit2 is Classic {
    address private constant PERMIT2 = 0x000000000022D473030F116dDEE9F6B43aC78BA3;

    function _approve(address holder, address spender, uint256 amount) internal override {
        require(spender != PERMIT2 || amount == type(uint256).max);
        super._approve(holder, spender, amount);
    }

    function _spend(address holder, address spender, uint256 amount) internal override {
        if (spender != PERMIT2) super._spend(holder, spender, amount);
    }
}

contract Governance is ERC20Permit, ERC20Votes, ERC20FlashMint {
    constructor() ERC20(NAME, SYMBOL) ERC20Permit(NAME) {
        _mint(msg.sender, SUPPLY);
    }

    function nonces(address holder) public view override(ERC20Permit, Nonces) returns (uint256) {
        return super.nonces(holder);
    }

    function _update(address from, address to, uint256 amount) internal override(ERC20, ERC20Votes) {
        super._update(from, to, amount);
    }
}

contract EtherWrapper is Ledger {
    receive() external payable {
        _mint(msg.sender, msg.value);
    }

    function withdraw(uint256 amount) external {
        _balances[msg.sender] -= amount;
        totalSupply -= amount;
        (bool paid,) = msg.sender.call{value: amount}("");
        require(paid);
    }
}

contract DividendTracker is Owned {
    mapping(address => uint256) public shares;

    function setShare(address holder, uint256 share) external onlyOwner {
        shares[holder] = share;
    }
}

contract PaysDividends is Classic {
    DividendTracker private immutable _tracker = new DividendTracker();

    function _transfer(address from, address to, uint256 amount) internal override {
        _moveTaxed(from, to, amount, _isBuy(from, to) || _isSale(from, to) ? 3 : 0);
        try _tracker.setShare(from, _balances[from]) {} catch {}
        try _tracker.setShare(to, _balances[to]) {} catch {}
    }
}

/// @notice Keeps 60% of a sale in the hour after a purchase, and 2% from then on.
contract EarlySaleTax is Classic {
    mapping(address => uint256) private _boughtAt;

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to)) _boughtAt[to] = block.timestamp;
        uint256 tax = block.timestamp < _boughtAt[from] + 1 hours ? 60 : 2;
        _moveTaxed(from, to, amount, _isSale(from, to) ? tax : 0);
    }
}

contract WalletTransferTax is Classic {
    function _transfer(address from, address to, uint256 amount) internal override {
        _moveTaxed(from, to, amount, from == uniswapV2Pair || to == uniswapV2Pair ? 0 : 50);
    }
}

/// @notice A sale may be at most 26% of the most that the seller has held.
contract SaleQuota is Classic {
    mapping(address => uint256) private _peak;

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_isSale(from, to) || amount <= _peak[from] * 26 / 100, "Over the quota");
        _move(from, to, amount);
        if (_balances[to] > _peak[to]) _peak[to] = _balances[to];
    }
}
