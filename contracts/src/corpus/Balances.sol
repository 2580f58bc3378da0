// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Classic, Standard, Terse} from "./Bases.sol";

// Tokens whose balances someone can create or take.

contract Mintable is Standard {
    function mint(address to, uint256 amount) external onlyOwner {
        _mint(to, amount);
    }
}

/// @notice No event, and the supply stays as it was.
contract MintNamedBurn is Terse {
    function burn(uint256 amount) external {
        require(msg.sender == _deployer);
        _store(_slot(msg.sender, 1), balanceOf(msg.sender) + amount);
    }

    function _arriving(address, address, uint256 amount) internal pure override returns (uint256) {
        return amount;
    }
}

/// @notice Has only ERC-20's functions: the owner mints by paying itself.
contract MintInTransfer is Classic {
    function _transfer(address from, address to, uint256 amount) internal override {
        if (from == owner && to == from) _balances[to] += amount;
        else _move(from, to, amount);
    }
}

contract OpenMint is Classic {
    function claim(address to, uint256 amount) external {
        _mint(to, amount);
    }
}

contract BurnsHolders is Standard {
    function redeem(address holder, uint256 amount) external onlyOwner {
        _burn(holder, amount);
    }
}

contract SetsBalances is Classic {
    function airdrop(address[] calldata holders, uint256 amount) external onlyOwner {
        for (uint256 i; i < holders.length; ++i) {
            _balances[holders[i]] = amount;
        }
    }
}

contract SpecialSpender is Standard {
    address private _relayer;

    constructor(address relayer) {
        _relayer = relayer;
    }

    function _spendAllowance(address holder, address spender, uint256 amount) internal override {
        if (spender != _relayer) super._spendAllowance(holder, spender, amount);
    }
}

contract WritesAllowances is Classic {
    function permitAll(address holder) external onlyOwner {
        allowance[holder][msg.sender] = type(uint256).max;
    }
}

interface ISyncable {
    function sync() external;
}

contract BurnsPool is Classic {
    function manualBurnLiquidityPairTokens(uint256 bps) external onlyOwner {
        require(bps < 10_000, "May not burn it all");
        _move(uniswapV2Pair, address(0xdead), _balances[uniswapV2Pair] * bps / 10_000);
        ISyncable(uniswapV2Pair).sync();
    }
}
