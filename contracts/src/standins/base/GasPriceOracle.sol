// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice Stands in for Base's L1 fee oracle. The price is invented, and counting the bytes that are not zero
/// stands in for compression.
contract GasPriceOracle {
    uint256 private constant SIGNATURE_BYTES = 68;

    uint256 public weiPerByte = 0.1 gwei;

    function setWeiPerByte(uint256 weiPerByte_) external {
        weiPerByte = weiPerByte_;
    }

    function getL1Fee(bytes calldata unsignedTransaction) external view returns (uint256) {
        uint256 size = SIGNATURE_BYTES;
        for (uint256 i; i < unsignedTransaction.length; ++i) {
            if (unsignedTransaction[i] != 0) ++size;
        }
        return size * weiPerByte;
    }

    function getL1FeeUpperBound(uint256 unsignedSize) external view returns (uint256) {
        return (unsignedSize + SIGNATURE_BYTES) * weiPerByte;
    }
}
