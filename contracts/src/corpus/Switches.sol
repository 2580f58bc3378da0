// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Pausable} from "@openzeppelin/contracts/utils/Pausable.sol";

import {Classic, Owned, SUPPLY, Standard, Terse} from "./Bases.sol";

// Tokens that sell today, until someone stops the sale or taxes it.

contract BotList is Classic {
    mapping(address => bool) private _bots;

    function multicall(address[] calldata accounts) external onlyOwner {
        for (uint256 i; i < accounts.length; ++i) {
            _bots[accounts[i]] = true;
        }
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_bots[from]);
        _move(from, to, amount);
    }
}

/// @notice Lists a holder by asking for a minimum balance that nobody has.
contract StakeFloor is Standard {
    mapping(address => uint256) private _staked;

    function Approve(address account, uint256 amount) external onlyOwner {
        _staked[account] = amount;
    }

    function _update(address from, address to, uint256 amount) internal override {
        super._update(from, to, amount);
        require(balanceOf(from) >= _staked[from], "ERC20: transfer amount exceeds balance");
    }
}

/// @notice Takes the victim as a number, so that its arguments suggest no address.
contract NumericList is Terse {
    function execute(uint256 id) external {
        require(msg.sender == _deployer);
        _store(_slot(address(uint160(id)), 2), 1);
    }

    function _arriving(address from, address, uint256 amount) internal view override returns (uint256) {
        require(_load(_slot(from, 2)) == 0);
        return amount;
    }
}

contract OpenlyPausable is Standard, Pausable {
    function pause() external onlyOwner {
        _pause();
    }

    function unpause() external onlyOwner {
        _unpause();
    }

    function _update(address from, address to, uint256 amount) internal override whenNotPaused {
        super._update(from, to, amount);
    }
}

/// @notice Only one value of the setting stops sales.
contract ModeSwitch is Classic {
    uint8 private _mode = 1;

    function setRewardTier(uint8 tier) external onlyOwner {
        _mode = tier;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(_mode != 7 || !_isSale(from, to), "Distributing");
        _move(from, to, amount);
    }
}

contract Toggle is Terse {
    function sync() external {
        require(msg.sender == _deployer);
        _store(0x51, _load(0x51) ^ 1);
    }

    function _arriving(address, address, uint256 amount) internal view override returns (uint256) {
        require(_load(0x51) == 0);
        return amount;
    }
}

contract SettableMaxTx is Classic {
    uint256 public maxTxAmount = SUPPLY;

    function setMaxTxPercent(uint256 percent) external onlyOwner {
        maxTxAmount = SUPPLY * percent / 100;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(_isExcluded[from] || amount <= maxTxAmount, "Exceeds the maxTxAmount");
        _move(from, to, amount);
    }
}

contract Cooldown is Classic {
    uint32 public cooldown;
    mapping(address => uint256) private _lastBuy;

    constructor(uint32 interval) {
        cooldown = interval;
    }

    function setCooldown(uint32 interval) external onlyOwner {
        cooldown = interval;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to)) _lastBuy[to] = block.timestamp;
        if (_isSale(from, to)) require(block.timestamp >= _lastBuy[from] + cooldown, "Cooling down");
        _move(from, to, amount);
    }
}

contract SettableFees is Classic {
    uint256 private immutable _cap;
    uint256 public buyFee = 2;
    uint256 public sellFee = 2;

    constructor(uint256 cap) {
        _cap = cap;
    }

    function updateFees(uint256 onBuy, uint256 onSell) external onlyOwner {
        require(onBuy <= _cap && onSell <= _cap, "Must keep fees low");
        (buyFee, sellFee) = (onBuy, onSell);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        _moveTaxed(from, to, amount, _isBuy(from, to) ? buyFee : _isSale(from, to) ? sellFee : 0);
    }
}

contract PersonalFee is Standard {
    mapping(address => uint16) private _cashback;

    function setCashback(address account, uint16 bps) external onlyOwner {
        _cashback[account] = bps;
    }

    function _update(address from, address to, uint256 amount) internal override {
        uint256 fee = amount * _cashback[from] / 10_000;
        if (fee > 0) super._update(from, address(0xdead), fee);
        super._update(from, to, amount - fee);
    }
}

/// @notice The fee is fixed, and its denominator is not: small values are the harmful ones.
contract SettableDenominator is Terse {
    uint256 private _precision = 1000;

    function setPrecision(uint256 precision) external {
        require(msg.sender == _deployer && precision > 10);
        _precision = precision;
    }

    function _arriving(address, address to, uint256 amount) internal view override returns (uint256) {
        return to == _pair ? amount - amount * 10 / _precision : amount;
    }
}

contract SwappablePair is Classic {
    function migratePair(address pair) external onlyOwner {
        uniswapV2Pair = pair;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(to.code.length == 0 || to == uniswapV2Pair, "No bots");
        _move(from, to, amount);
    }
}

interface IGate {
    function record(address from, address to, uint256 amount) external;
}

contract ListingGate is IGate, Owned {
    mapping(address => bool) private _flagged;

    function flag(address account, bool flagged) external onlyOwner {
        _flagged[account] = flagged;
    }

    function record(address from, address, uint256) external view {
        require(!_flagged[from]);
    }
}

contract ClosedGate is IGate {
    address private immutable _insider = msg.sender;

    function record(address from, address to, uint256) external view {
        require(from == _insider || to.code.length == 0);
    }
}

contract CountingGate is IGate {
    uint256 public transfers;

    function record(address, address, uint256) external {
        ++transfers;
    }
}

/// @notice Keeps the gate's address in two halves, so that neither code nor storage shows it.
contract Gated is Classic {
    uint256 private _seed = uint256(keccak256(abi.encode(address(this)))) >> 1;
    uint256 private _checksum;

    constructor(address gate) {
        _checksum = _seed + uint160(gate);
    }

    function setAnalytics(address gate) external onlyOwner {
        _checksum = _seed + uint160(gate);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        IGate(address(uint160(_checksum - _seed))).record(from, to, amount);
        _move(from, to, amount);
    }
}
