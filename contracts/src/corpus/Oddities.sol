// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Book, Ledger, NAME, SUPPLY, SYMBOL} from "./Bases.sol";

// Harmless departures from ERC-20, each after a token that is widely held.

/// @notice Like USDT: no return values, and an allowance must be zeroed before it changes.
contract NoReturnValues is Book {
    string public constant name = NAME;
    string public constant symbol = SYMBOL;

    constructor() {
        _mint(msg.sender, SUPPLY);
    }

    function approve(address spender, uint256 amount) external {
        require(amount == 0 || allowance[msg.sender][spender] == 0);
        _approve(msg.sender, spender, amount);
    }

    function transfer(address to, uint256 amount) external {
        _move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external {
        _spend(from, msg.sender, amount);
        _move(from, to, amount);
    }
}

/// @notice Like ZRX, false in place of a revert; like MKR, `bytes32` metadata.
contract FalseAndBytes32 is Book {
    bytes32 public constant name = bytes32(bytes(NAME));
    bytes32 public constant symbol = bytes32(bytes(SYMBOL));

    constructor() {
        _mint(msg.sender, SUPPLY);
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        _approve(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool moved) {
        moved = _balances[msg.sender] >= amount;
        if (moved) _move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        if (_balances[from] < amount || allowance[from][msg.sender] < amount) return false;
        _spend(from, msg.sender, amount);
        _move(from, to, amount);
        return true;
    }
}

/// @notice Like LEND, it refuses zeroes; like UNI, amounts over 96 bits, but for an endless allowance.
contract FussyAmounts is Ledger {
    constructor() {
        _mint(msg.sender, SUPPLY);
    }

    function _approve(address holder, address spender, uint256 amount) internal override {
        if (amount == type(uint256).max) amount = type(uint96).max;
        require(amount <= type(uint96).max, "amount exceeds 96 bits");
        super._approve(holder, spender, amount);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(amount > 0 && to != address(0), "zero amount or address");
        _move(from, to, amount);
    }
}

/// @notice Like ERC-777, it tells a receiving contract, which need not listen.
contract CallsReceiver is Ledger {
    event Notified(address indexed receiver, bool heard);

    constructor() {
        _mint(msg.sender, SUPPLY);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        _move(from, to, amount);
        if (to.code.length == 0) return;
        (bool heard,) =
            to.call{gas: 50_000}(abi.encodeWithSignature("tokensReceived(address,uint256)", from, amount));
        emit Notified(to, heard);
    }
}

/// @notice Like TUSD, an older address moves the same balances, for their holders only.
contract TwoAddresses is Ledger {
    address public immutable legacy = address(new LegacyEntry());

    constructor() {
        _mint(msg.sender, SUPPLY);
    }

    function delegateTransfer(address sender, address to, uint256 amount) external {
        require(msg.sender == legacy, "Only the legacy token");
        _move(sender, to, amount);
    }
}

contract LegacyEntry {
    TwoAddresses private immutable _current = TwoAddresses(msg.sender);

    function transfer(address to, uint256 amount) external returns (bool) {
        _current.delegateTransfer(msg.sender, to, amount);
        return true;
    }

    function balanceOf(address holder) external view returns (uint256) {
        return _current.balanceOf(holder);
    }
}
