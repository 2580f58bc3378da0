//! Every rule of Capo.
