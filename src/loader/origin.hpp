#pragma once

#include <memory>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "loader/library.hpp"
#include "program/origin.hpp"

namespace formic::loader {

/// The library that a program came from, once more. It finds the origin's files and touches no other.
/// Without a parser, it has the origin's formats.
Library library_of(const runtime::Origin& origin, std::shared_ptr<Parser> parser = nullptr);

/// Compiles the program that had this origin. The origin need not be sound.
Result<Program> compile_origin(const runtime::Origin& origin, std::shared_ptr<Parser> parser = nullptr);

}  // namespace formic::loader
