// Walking syntax trees, and writing them as code that means exactly the same.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "expr/syntax.hpp"

namespace formic::equivalence {

inline bool is_word(const expr::Expression& part, std::string_view word) {
    return part.kind == expr::Expression::Kind::Name && part.name == word;
}

/// The whole expressions of a statement, and of those inside it.
void for_each_expression(expr::Statement& statement, const std::function<void(expr::Expression&)>& visit);
/// The statement and those inside it, in written order.
void for_each_statement(expr::Statement& statement, const std::function<void(expr::Statement&)>& visit);
/// The first part that `wanted` accepts, outer ones first, or null.
const expr::Expression* find_part(const expr::Expression& whole,
                                  const std::function<bool(const expr::Expression&)>& wanted);
const expr::Expression* find_part(expr::Statement& statement,
                                  const std::function<bool(const expr::Expression&)>& wanted);
/// Null unless the statement has that verb.
const expr::Post* post_of(const expr::Statement& statement, EffectKind verb);
bool despawns_itself(const expr::Statement& statement);

std::string code_of(expr::Expression expression);
std::string code_of(const expr::Statement& statement);
std::string code_of(const expr::Block& block);
/// The name of an event, in quotes if it needs them.
std::string label_code(const std::string& name);

}  // namespace formic::equivalence
