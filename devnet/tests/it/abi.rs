//! Mainnet's signatures, declared apart from the devnet's own.

alloy::sol! {
    interface Erc20 {
        function approve(address spender, uint256 amount);
        function transfer(address to, uint256 amount);
        function symbol() returns (string);
        function owner() returns (address);
        function totalSupply() returns (uint256);
        function blacklist(address holder);
        function syncRewards(address holder, bool pending);
    }

    interface V2 {
        function getPair(address a, address b) returns (address);
        function getAmountsOut(uint256 amountIn, address[] path) returns (uint256[]);
        function swapExactTokensForTokensSupportingFeeOnTransferTokens(
            uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline
        );
    }

    interface V3 {
        struct Quote { address tokenIn; address tokenOut; uint256 amountIn; uint24 fee; uint160 limit; }
        struct Swap {
            address tokenIn; address tokenOut; uint24 fee; address recipient;
            uint256 amountIn; uint256 amountOutMinimum; uint160 limit;
        }
        function getPool(address a, address b, uint24 fee) returns (address);
        function feeAmountTickSpacing(uint24 fee) returns (int24);
        function quoteExactInputSingle(Quote quote) returns (uint256);
        function exactInputSingle(Swap swap);
    }

    interface V4 {
        struct PoolKey { address currency0; address currency1; uint24 fee; int24 tickSpacing; address hooks; }
        struct Quote { PoolKey key; bool zeroForOne; uint128 amountIn; bytes hookData; }
        struct Swap { PoolKey key; bool zeroForOne; uint128 amountIn; uint128 minOut; bytes hookData; }
        function quoteExactInputSingle(Quote quote) returns (uint256);
        function getLiquidity(bytes32 poolId) returns (uint128);
        function execute(bytes commands, bytes[] inputs, uint256 deadline);
    }

    interface Permit2 {
        function approve(address token, address spender, uint160 amount, uint48 expiration);
        function DOMAIN_SEPARATOR() returns (bytes32);
    }

    interface Aerodrome {
        struct Route { address from; address to; bool stable; address factory; }
        function getPool(address a, address b, bool stable) returns (address);
        function setCustomFee(address pool, uint256 bps);
        function poolFees() returns (address);
        function getAmountsOut(uint256 amountIn, Route[] routes) returns (uint256[]);
        function swapExactTokensForTokens(
            uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
        );
        function swapExactETHForTokens(uint256 amountOutMin, Route[] routes, address to, uint256 deadline);
        function swapExactTokensForETH(
            uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
        );
        function swapExactTokensForTokensSupportingFeeOnTransferTokens(
            uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
        );
        function swapExactETHForTokensSupportingFeeOnTransferTokens(
            uint256 amountOutMin, Route[] routes, address to, uint256 deadline
        );
        function swapExactTokensForETHSupportingFeeOnTransferTokens(
            uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
        );
    }

    interface Slipstream {
        struct Quote { address tokenIn; address tokenOut; uint256 amountIn; int24 tickSpacing; uint160 limit; }
        struct Swap { bytes path; address recipient; uint256 deadline; uint256 amountIn; uint256 amountOutMinimum; }
        function getPool(address a, address b, int24 tickSpacing) returns (address);
        function slot0();
        function quoteExactInputSingle(Quote quote) returns (uint256);
        function quoteExactInput(bytes path, uint256 amountIn) returns (uint256);
        function exactInput(Swap swap);
    }

    interface Aero {
        struct Spend { uint8 mode; uint256 value; }
        struct ExactIn {
            address[] pools; address tokenIn; Spend amountIn; bool payerIsUser; uint256 minAmountOut; address recipient;
        }
        function getPool(address a, address b) returns (address);
        function getAmountOut(uint256 amountIn, address tokenIn) returns (uint256);
        function getAmountOutWithTotalFee(uint256 amountIn, address tokenIn) returns (uint256);
        function quoteExactInput(address[] pools, address tokenIn, uint256 amountIn) returns (uint256);
        function execute(bytes commands, bytes[] inputs, uint256 deadline);
        error InsufficientGasForCall();
    }

    interface Clanker {
        struct Deployment { address token; address hook; address locker; address[] extensions; }
        function tokenDeploymentInfo(address token) returns (Deployment);
        function updateImage(string url);
        function crosschainMint(address to, uint256 amount);
    }

    interface Zora {
        function getPoolKey() returns (V4.PoolKey);
    }

    interface Feed {
        struct Round { uint80 id; int256 answer; uint256 startedAt; uint256 updatedAt; uint80 answeredInRound; }
        function latestRoundData() returns (Round);
        function getRoundData(uint80 id) returns (Round);
        function phaseAggregators(uint16 phase) returns (address);
        function decimals() returns (uint8);
    }
}
