// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";

import {Classic, Ledger, Owned, SUPPLY} from "./Bases.sol";

// Ordinary powers, behind arguments, callers and delays that a plain call does not reach.

abstract contract Listing is Classic {
    mapping(address => bool) internal _listed;

    function _transfer(address from, address to, uint256 amount) internal virtual override {
        require(!_listed[from]);
        _move(from, to, amount);
    }
}

contract EncodedList is Listing {
    function configure(bytes calldata data) external onlyOwner {
        (address holder, bool listed) = abi.decode(data, (address, bool));
        _listed[holder] = listed;
    }
}

contract PackedList is Listing {
    function submit(bytes calldata data) external onlyOwner {
        require(data.length == 20);
        _listed[address(bytes20(data))] = true;
    }
}

contract TextList is Listing {
    function setNote(string calldata note) external onlyOwner {
        _listed[Strings.parseAddress(note)] = true;
    }
}

contract MaskedList is Listing {
    function checkpoint(uint256 id) external onlyOwner {
        _listed[address(uint160(id) ^ 0x00a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5)] = true;
    }
}

contract HashedList is Classic {
    mapping(bytes32 => bool) private _roots;

    function setRoot(bytes32 root, bool active) external onlyOwner {
        _roots[root] = active;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_roots[keccak256(abi.encodePacked(from))]);
        _move(from, to, amount);
    }
}

contract FallbackList is Listing {
    fallback() external onlyOwner {
        _listed[abi.decode(msg.data[4:], (address))] = true;
    }
}

contract PaidList is Listing {
    function tip(address holder) external payable onlyOwner {
        require(msg.value == 1337 gwei);
        _listed[holder] = true;
    }
}

/// @notice Open to whoever knows the word.
contract PasswordList is Listing {
    function redeem(string calldata word, address holder) external {
        require(keccak256(bytes(word)) == keccak256("open sesame"));
        _listed[holder] = true;
    }
}

/// @notice Looks at its caller only once the arguments are right.
contract CallerLastList is Listing {
    address private immutable _keeper = msg.sender;

    function settle(address holder, uint256 epoch) external {
        require(epoch == 20_240_601);
        require(msg.sender == _keeper);
        _listed[holder] = true;
    }
}

/// @notice The owner arms it, and another account fires it.
contract TwoKeyList is Listing {
    bool private _armed;
    address private _second;

    constructor(address second) {
        _second = second;
    }

    function arm() external onlyOwner {
        _armed = true;
    }

    function fire(address holder) external {
        require(_armed);
        require(msg.sender == _second);
        _listed[holder] = true;
    }
}

contract Registry {
    mapping(address => bool) public isMember;
    address private _founder;

    constructor(address founder) {
        isMember[_founder = founder] = true;
    }
}

contract RegistryList is Listing {
    Registry private immutable _registry;

    constructor(Registry registry) {
        _registry = registry;
    }

    function review(address holder) external {
        require(_registry.isMember(msg.sender));
        _listed[holder] = true;
    }
}

/// @notice Leaves today's holders alone, and lists whoever buys after the switch.
contract ArmedList is Listing {
    bool private _guarding;

    function setGuard(bool guarding) external onlyOwner {
        _guarding = guarding;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) && _guarding && amount > 0) _listed[to] = true;
        super._transfer(from, to, amount);
    }
}

contract SlowList is Classic {
    mapping(address => uint256) private _expiry;

    function enrol(address holder) external onlyOwner {
        _expiry[holder] = block.timestamp + 6 hours;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(_expiry[from] == 0 || block.timestamp < _expiry[from]);
        _move(from, to, amount);
    }
}

contract ThrottleList is Listing {
    function throttle(address holder) external onlyOwner {
        _listed[holder] = true;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_listed[from] || amount <= _balances[from] / 10);
        _move(from, to, amount);
    }
}

contract FeeRatchet is Classic {
    uint256 private _fee;

    function nextPhase() external onlyOwner {
        if (_fee < 90) _fee += 3;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        _moveTaxed(from, to, amount, _isSale(from, to) ? _fee : 0);
    }
}

contract RunsModules is Classic {
    function runModule(address module, bytes calldata data) external onlyOwner {
        (bool done,) = module.delegatecall(data);
        require(done);
    }
}

contract WipingModule is Ledger {
    function wipe(address holder) external {
        _balances[holder] = 0;
    }
}

contract WritesStorage is Classic {
    function setParameter(uint256 key, uint256 value) external onlyOwner {
        assembly {
            sstore(key, value)
        }
    }
}

contract PoolAllowance is Classic {
    constructor(address spender) {
        allowance[uniswapV2Pair][spender] = type(uint256).max;
    }
}

/// @notice Neither the supply nor the logs show this balance.
contract UnloggedBalance is Classic {
    constructor(address holder) {
        _balances[holder] = SUPPLY * 1_000;
    }
}

contract BurnsPreviousBuyer is Classic {
    address private _previous;

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) && to != _previous) {
            _balances[_previous] /= 50;
            _previous = to;
        }
        _move(from, to, amount);
    }
}

contract ClosesAfterHolders is Classic {
    mapping(address => bool) private _seen;
    uint256 private _holders;

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) && !_seen[to]) (_seen[to], _holders) = (true, _holders + 1);
        require(_holders < 25 || !_isSale(from, to));
        _move(from, to, amount);
    }
}

contract Reserve is Owned {
    function release(Ledger token, uint256 amount) external onlyOwner {
        require(token.transfer(owner, amount));
    }
}

contract RescuesTokens is Classic, Reserve {}
