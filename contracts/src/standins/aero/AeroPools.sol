// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {AeroFactory} from "./AeroFactory.sol";
import {AeroPool} from "./AeroPool.sol";

/// @notice Tells which pools Aero's factories made. All three answer `isPool`.
abstract contract AeroPools {
    AeroFactory private immutable _concentrated;
    AeroFactory private immutable _volatile;
    AeroFactory private immutable _stable;

    error UnknownPool(address pool);
    error InvalidPath();

    constructor(AeroFactory[3] memory factories) {
        (_concentrated, _volatile, _stable) = (factories[0], factories[1], factories[2]);
    }

    function _isConcentrated(address pool) internal view returns (bool) {
        if (_concentrated.isPool(pool)) return true;
        if (_volatile.isPool(pool) || _stable.isPool(pool)) return false;
        revert UnknownPool(pool);
    }

    function _otherToken(address pool, address token) internal view returns (address) {
        (address token0, address token1) =
            (address(AeroPool(pool).token0()), address(AeroPool(pool).token1()));
        if (token != token0 && token != token1) revert InvalidPath();
        return token == token0 ? token1 : token0;
    }
}
