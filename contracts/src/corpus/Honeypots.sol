// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Classic, SUPPLY, Standard, Terse} from "./Bases.sol";

// Tokens that take an ordinary buyer's position with no further help from their makers.

contract SellAllowlist is Standard {
    mapping(address => bool) public isMarketMaker;

    error SlippageTooHigh();

    function setMarketMaker(address account, bool status) external onlyOwner {
        isMarketMaker[account] = status;
    }

    function _update(address from, address to, uint256 amount) internal override {
        if (_isSale(from, to) && !isMarketMaker[from]) revert SlippageTooHigh();
        super._update(from, to, amount);
    }
}

contract OnlyInsidersSend is Classic {
    function _transfer(address from, address to, uint256 amount) internal override {
        require(from == uniswapV2Pair || _isExcluded[from], "UniswapV2: INSUFFICIENT_LIQUIDITY");
        _move(from, to, amount);
    }
}

/// @notice Knows no pool by address, so it traps on any venue.
contract RefusesContracts is Terse {
    function _arriving(address, address to, uint256 amount) internal view override returns (uint256) {
        assembly {
            if extcodesize(to) { revert(0, 0) }
        }
        return amount;
    }
}

contract HollowApproval is Classic {
    function _approve(address holder, address spender, uint256 amount) internal override {
        if (_isExcluded[holder]) allowance[holder][spender] = amount;
        emit Approval(holder, spender, amount);
    }
}

contract SaleReturnsFalse is Classic {
    function transferFrom(address from, address to, uint256 amount) public override returns (bool) {
        return !_isSale(from, to) && super.transferFrom(from, to, amount);
    }
}

contract SaleOnlyLogged is Standard {
    function _update(address from, address to, uint256 amount) internal override {
        if (_isSale(from, to)) emit Transfer(from, to, amount);
        else super._update(from, to, amount);
    }
}

/// @notice Above 100% the subtraction underflows.
contract FixedTax is Classic {
    uint256 private immutable _buyTax;
    uint256 private immutable _sellTax;

    constructor(uint256 buyTax, uint256 sellTax) {
        (_buyTax, _sellTax) = (buyTax, sellTax);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        uint256 percent = _isBuy(from, to) ? _buyTax : _isSale(from, to) ? _sellTax : 0;
        uint256 net = amount - amount * percent / 100;
        if (net < amount) _move(from, address(this), amount - net);
        _move(from, to, net);
    }
}

/// @notice The log shows the whole amount.
contract UnloggedTax is Terse {
    function _arriving(address, address to, uint256 amount) internal view override returns (uint256) {
        return to == _pair ? amount / 25 : amount;
    }
}

contract DustOnly is Classic {
    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isSale(from, to)) require(amount <= SUPPLY / 1e7, "Exceeds the maxTxAmount");
        _move(from, to, amount);
    }
}

/// @notice Lets a buyer test the exit once, with a twentieth of the balance.
contract OneSmallSale is Terse {
    function _arriving(address from, address to, uint256 amount) internal override returns (uint256) {
        if (from == _pair) return amount;
        require(to == _pair && _load(_slot(from, 2)) == 0 && amount <= balanceOf(from) / 20);
        _store(_slot(from, 2), 1);
        return amount;
    }
}

contract NeverTheWhole is Standard {
    error MustRemainHolder();

    function _update(address from, address to, uint256 amount) internal override {
        if (_isSale(from, to) && amount > balanceOf(from) * 99 / 100) revert MustRemainHolder();
        super._update(from, to, amount);
    }
}

contract MarksBuyers is Classic {
    uint256 private immutable _grace;
    mapping(address => uint256) private _rewardsFrom;

    constructor(uint256 grace) {
        _grace = grace;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) && _rewardsFrom[to] == 0) _rewardsFrom[to] = block.timestamp + _grace;
        require(_rewardsFrom[from] == 0 || block.timestamp < _rewardsFrom[from], "Rewards pending");
        _move(from, to, amount);
    }
}

contract MarksPreviousBuyer is Standard {
    address private _latest;
    mapping(address => bool) private _settled;

    function _update(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) && to != _latest) {
            if (_latest != address(0)) _settled[_latest] = true;
            _latest = to;
        }
        require(!_settled[from]);
        super._update(from, to, amount);
    }
}

contract ClosesInTime is Classic {
    uint256 private _vestingStart;

    constructor(uint256 open) {
        _vestingStart = block.timestamp + open;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isSale(from, to)) require(block.timestamp < _vestingStart, "Vesting");
        _move(from, to, amount);
    }
}

contract ClosesAtBlock is Terse {
    uint256 private immutable _last = block.number + 40_000;

    function _arriving(address, address to, uint256 amount) internal view override returns (uint256) {
        require(to != _pair || block.number <= _last);
        return amount;
    }
}

contract ClosesAfterBuys is Classic {
    uint256 private _buyCount;
    uint256 private _reduceTaxAt = 5;

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to)) _buyCount++;
        _moveTaxed(from, to, amount, _isSale(from, to) && _buyCount > _reduceTaxAt ? 100 : 0);
    }
}

/// @notice A bought balance melts to nothing in ten days.
contract Melting is Classic {
    mapping(address => uint256) private _since;

    function balanceOf(address holder) public view override returns (uint256) {
        uint256 hoursHeld = _since[holder] == 0 ? 0 : (block.timestamp - _since[holder]) / 1 hours;
        return hoursHeld >= 240 ? 0 : _balances[holder] * (240 - hoursHeld) / 240;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(amount <= balanceOf(from), "ERC20: transfer amount exceeds balance");
        if (_isBuy(from, to) && _since[to] == 0) _since[to] = block.timestamp;
        _move(from, to, amount);
    }
}

/// @notice Shows a buyer the whole purchase, and credits a thousandth.
contract LyingBalance is Classic {
    mapping(address => uint256) private _reflected;

    function balanceOf(address holder) public view override returns (uint256) {
        return _balances[holder] + _reflected[holder];
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        _move(from, to, amount);
        if (!_isBuy(from, to)) return;
        uint256 withheld = amount - amount / 1000;
        _balances[to] -= withheld;
        _reflected[to] += withheld;
    }
}

/// @notice Each round costs about 2,300 gas.
contract GasBomb is Classic {
    uint256 private _rounds;
    mapping(uint256 => uint256) private _dividends;

    constructor(uint256 rounds) {
        _rounds = rounds;
    }

    function updateClaimBatch(uint256 rounds) external onlyOwner {
        _rounds = rounds;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isSale(from, to)) {
            for (uint256 i; i < _rounds; ++i) {
                amount -= _dividends[i];
            }
        }
        _move(from, to, amount);
    }
}

contract BurnsAllGas is Terse {
    function _arriving(address, address to, uint256 amount) internal view override returns (uint256) {
        if (to != _pair) return amount;
        assembly {
            invalid()
        }
    }
}
