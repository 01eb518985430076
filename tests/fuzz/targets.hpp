// Each of these reads any bytes, uses what has loaded, and aborts if a promise is broken.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace formic::fuzz {

void behavior(std::string_view input);
void code(std::string_view input);
void table(std::string_view input);
void scxml(std::string_view input);
void lua(std::string_view input);

/// The first byte picks FLL or FCL.
void fuzzy_system(std::string_view input);
/// The first byte picks weights, ONNX, or rows for `eval`.
void numbers(std::string_view input);
/// The first byte picks DOT, KISS2 or CSV.
void automaton(std::string_view input);

void scenario_file(std::string_view input);
void inspector_requests(std::string_view input);

// These get a file's parcels unpacked, and seal them with the right checksums.
void save(std::string_view input);
void recording(std::string_view input);
void checkpoint(std::string_view input);
std::vector<std::string> save_seeds();
std::vector<std::string> recording_seeds();
std::vector<std::string> checkpoint_seeds();
std::vector<std::string> inspector_seeds();

}  // namespace formic::fuzz
