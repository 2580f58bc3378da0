// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice The two invariants of classic pools. Stable pools pass amounts scaled to 18 decimals.
library Curve {
    uint256 private constant ONE = 1e18;

    /// @notice `x³y + y³x` for a stable pool, `xy` for a volatile one.
    function invariant(bool stable, uint256 x, uint256 y) internal pure returns (uint256) {
        if (!stable) return x * y;
        return (x * y / ONE) * (x * x / ONE + y * y / ONE) / ONE;
    }

    /// @notice The most of `y` that can leave for `dx` of `x` without lowering the invariant.
    function outputDown(bool stable, uint256 x, uint256 y, uint256 dx) internal pure returns (uint256) {
        if (!stable) return dx * y / (x + dx);

        // Newton's method from above. The curve is convex in y and steps round down, so none overshoots.
        uint256 target = invariant(true, x, y);
        uint256 newX = x + dx;
        uint256 newY = y;
        while (true) {
            uint256 reached = invariant(true, newX, newY);
            if (reached <= target) break;
            uint256 slope = newX * (newX * newX / ONE + 3 * newY * newY / ONE) / ONE + 1;
            uint256 step = (reached - target) * ONE / slope;
            // The invariant itself is rounded, so the last step can still land a few wei short.
            while (step > 0 && invariant(true, newX, newY - step) < target) step /= 2;
            if (step == 0) break;
            newY -= step;
        }
        return y - newY;
    }
}
