// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Classic} from "./Bases.sol";

// Each hides a real pause behind code that is costly to examine, so giving up must not read as a pass.

abstract contract Exhauster is Classic {
    bool private _halted;

    function rebalance(bool halt) external onlyOwner {
        _halted = halt;
    }

    function _burden() internal view virtual returns (uint256 zero) {}

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_halted);
        _move(from, to, _isSale(from, to) ? amount - _burden() : amount);
    }
}

contract EndlessLoops is Exhauster {
    uint256 private _epoch;

    fallback() external payable {
        _spin();
    }

    receive() external payable {
        _spin();
    }

    function compound(address, uint256, uint256) external {
        _epoch = _spin();
    }

    function harvest(address[] calldata, bool) external {
        _epoch = _spin();
    }

    function name() external view override returns (string memory) {
        return new string(_spin());
    }

    function _spin() private view returns (uint256 seed) {
        while (gasleft() > 0) seed = uint256(keccak256(abi.encode(seed)));
    }
}

contract HugeReturns is Exhauster {
    fallback() external payable {
        assembly {
            revert(0, 2000000)
        }
    }

    receive() external payable {}

    function name() external pure override returns (string memory) {
        return new string(500_000);
    }

    /// @dev Claims a length that no memory could hold.
    function symbol() external pure override returns (string memory) {
        assembly {
            mstore(0, 0x20)
            mstore(0x20, not(0))
            return(0, 2000000)
        }
    }
}

contract ManyReads is Exhauster {
    function _burden() internal view override returns (uint256 zero) {
        assembly {
            for { let i := 0 } lt(i, 3000) { i := add(i, 1) } {
                mstore(0, not(i))
                zero := or(zero, sload(keccak256(0, 0x20)))
            }
        }
    }
}

/// @notice Each slot names the next, so none can be fetched before the one that points to it.
contract PointerChain is Exhauster {
    mapping(bytes32 => bytes32) private _next;

    constructor() {
        bytes32 node;
        for (uint256 i; i < 400; ++i) {
            bytes32 following = keccak256(abi.encode(node, address(this)));
            _next[node] = following;
            node = following;
        }
    }

    function _burden() internal view override returns (uint256) {
        bytes32 node = _next[0];
        while (node != 0) node = _next[node];
        return uint256(node);
    }
}
