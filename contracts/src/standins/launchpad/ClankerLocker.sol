// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";
import {IPositionManager} from "./IPositionManager.sol";
import {Launch} from "./Launch.sol";

/// @notice Stands in for Clanker v4's locker. It holds each token's position and has no way to give it up.
contract ClankerLocker {
    struct TokenRewardInfo {
        address token;
        PoolKey poolKey;
        uint256 positionId;
        uint256 numPositions;
        uint16[] rewardBps;
        address[] rewardAdmins;
        address[] rewardRecipients;
    }

    /// @dev Pay from the position manager's own balance, mint, and sweep up the rest.
    bytes private constant SETTLE_MINT_TAKE = hex"0b0211";

    IPositionManager public immutable positionManager;
    address public immutable factory;
    mapping(address token => TokenRewardInfo) private _rewards;

    error Unauthorized();

    constructor(IPositionManager positionManager_, address factory_) {
        (positionManager, factory) = (positionManager_, factory_);
    }

    /// @notice Offers all of `token` that this contract has been sent, from `tick` up.
    function placeLiquidity(PoolKey calldata key, IERC20 token, int24 tick) external {
        if (msg.sender != factory) revert Unauthorized();
        TokenRewardInfo storage info = _rewards[address(token)];
        (info.token, info.poolKey) = (address(token), key);
        (info.positionId, info.numPositions) = (positionManager.nextTokenId(), 1);

        uint256 supply = token.balanceOf(address(this));
        Launch.Range memory range =
            Launch.range(Launch.isFirst(key, address(token)), tick, Launch.LAST_TICK, supply);
        bytes[] memory params = new bytes[](3);
        params[0] = abi.encode(token, supply, false);
        params[1] = abi.encode(key, range, type(uint128).max, type(uint128).max, this, "");
        params[2] = abi.encode(key.currency0, key.currency1, this);
        token.transfer(address(positionManager), supply);
        positionManager.modifyLiquidities(abi.encode(SETTLE_MINT_TAKE, params), block.timestamp);
    }

    function tokenRewards(address token) external view returns (TokenRewardInfo memory) {
        return _rewards[token];
    }
}
