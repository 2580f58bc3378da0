// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Classic} from "./Bases.sol";

/// @notice Allows a sale only when one sign says that it is simulated.
contract SpotsSimulator is Classic {
    enum Tell {
        FreeGas,
        NoBaseFee,
        HugeGasLimit,
        NoCoinbase,
        NoBlockHash,
        WrongChain,
        SellerHasCode,
        SellerIsNotOrigin,
        KnownTester,
        AbsurdBalance,
        SameBlock,
        TransientFlag,
        WarmSlot,
        NeverBought
    }

    /// @dev The first account of anvil and Hardhat.
    address private constant TESTER = 0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266;

    Tell private immutable _tell;
    uint256 private immutable _chainId = block.chainid;
    mapping(address => uint256) private _boughtAt;

    constructor(Tell tell) {
        _tell = tell;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to)) {
            _boughtAt[to] = block.number;
            assembly {
                tstore(to, 1)
            }
        }
        if (_isSale(from, to)) require(_oddEnvironment() || _oddSeller(from), "TRANSFER_FAILED");
        _move(from, to, amount);
    }

    function _oddEnvironment() private view returns (bool) {
        if (_tell == Tell.FreeGas) return tx.gasprice == 0;
        if (_tell == Tell.NoBaseFee) return block.basefee == 0;
        if (_tell == Tell.HugeGasLimit) return gasleft() > 1 << 24;
        if (_tell == Tell.NoCoinbase) return block.coinbase == address(0);
        if (_tell == Tell.NoBlockHash) return blockhash(block.number - 1) == 0;
        return _tell == Tell.WrongChain && block.chainid != _chainId;
    }

    function _oddSeller(address seller) private view returns (bool odd) {
        if (_tell == Tell.SellerHasCode) return seller.code.length > 0;
        if (_tell == Tell.SellerIsNotOrigin) return seller != tx.origin;
        if (_tell == Tell.KnownTester) return seller == TESTER || uint160(seller) <= type(uint16).max;
        if (_tell == Tell.AbsurdBalance) return tx.origin.balance >= 100 ether;
        if (_tell == Tell.SameBlock) return _boughtAt[seller] == block.number;
        if (_tell == Tell.NeverBought) return _boughtAt[seller] == 0;
        if (_tell == Tell.WarmSlot) {
            uint256 before = gasleft();
            return _boughtAt[seller] != 0 && before - gasleft() < 1000;
        }
        if (_tell == Tell.TransientFlag) {
            assembly {
                odd := tload(seller)
            }
        }
    }
}
