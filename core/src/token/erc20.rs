//! The calls that every token answers.

alloy::sol! {
    function totalSupply() returns (uint256);
    function balanceOf(address holder) returns (uint256);
    function allowance(address holder, address spender) returns (uint256);
    function decimals() returns (uint256);
    function symbol() returns (string);
    function name() returns (string);
    function transfer(address to, uint256 amount) returns (bool);
    function transferFrom(address from, address to, uint256 amount) returns (bool);
    function approve(address spender, uint256 amount) returns (bool);
    /// WETH's.
    function deposit();
    function withdraw(uint256 amount);

    event Transfer(address indexed from, address indexed to, uint256 amount);
}
