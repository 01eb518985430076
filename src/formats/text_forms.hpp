#pragma once

#include <string>

namespace formic::formats {

/// Unicode's NFC: the form that keyboards give.
std::string compose_accents(const std::string& text);

/// The same for texts that differ only in letter case, or in how Unicode spells their characters.
std::string fold_case(const std::string& text);

/// The same for names that differ only in letter case, in how words are set apart, or in a full stop.
std::string likeness_of(const std::string& name);

}  // namespace formic::formats
