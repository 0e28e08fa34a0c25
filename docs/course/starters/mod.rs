//! The files that `make lab` starts a student with.

pub mod lab1;
pub mod lab2;
pub mod lab3;
pub mod lab4;
pub mod lab5;
pub mod lab6;

pub const ALL: [warpcc_course::opt::FunctionPass; 6] = [
    lab1::run,
    lab2::run,
    lab3::run,
    lab4::run,
    lab5::run,
    lab6::run,
];
