// Giving the names of enums their values, once the files of a behaviour have been joined.
#pragma once

#include "formats/draft.hpp"

namespace formic::loader {

/// Whether it declares an enum, or has a type that can only be one. It leaves out what trees have.
bool has_enumerations(const model::Behavior& behavior);

/// Sets each `TypeName::enumeration`, and the defaults that are not written. What has an unknown type is
/// reported, and dropped.
void resolve_enumerations(model::Behavior& behavior, formats::Draft& result);

}  // namespace formic::loader
