// Reading and running fuzzy systems on their own, where a NaN can be seen.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/calculate_rows.hpp"
#include "formats/files.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/yaml_emitter.hpp"
#include "fuzzy/engine.hpp"
#include "language/marked_errors.hpp"

namespace formic::testing {

/// A `.yaml` text is a map with one entry, which holds the system.
inline std::optional<fuzzy::System> read_system(const std::string& name, const std::string& text,
                                                Diagnostics& diagnostics) {
    const std::shared_ptr<const SourceFile> file = *formats::decode_file(name, text);
    if (!name.ends_with(".yaml")) return formats::read_fuzzy_file(file, diagnostics);
    const auto declaration = formats::read_fuzzy_declaration(
        formats::parse_document(file, diagnostics)->entries.at(0), diagnostics);
    return declaration ? std::optional(*declaration->system) : std::nullopt;
}

inline fuzzy::System system_in(const std::string& name, const std::string& text) {
    Diagnostics diagnostics;
    const std::optional<fuzzy::System> system = read_system(name, text, diagnostics);
    EXPECT_TRUE(system) << diagnostics.to_error().message();
    return system.value();
}

inline std::vector<float> results_of(const fuzzy::System& system, const std::vector<float>& rows,
                                     std::optional<std::int64_t> target = {}) {
    Diagnostics diagnostics;
    const auto engine = fuzzy::compile(system, diagnostics);
    EXPECT_TRUE(engine) << diagnostics.to_error().message();
    return engine ? calculate_rows(*engine, rows, target) : std::vector<float>();
}

inline std::string yaml_of(const model::Fuzzy& declaration) {
    formats::YamlEmitter out;
    out.begin_map();
    formats::write_fuzzy_declaration(declaration, out);
    out.end_map();
    return out.finish();
}

inline std::string yaml_of(const fuzzy::System& system) {
    return yaml_of(model::Fuzzy{{"f"}, {}, std::make_shared<fuzzy::System>(system)});
}

inline std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
    return text.replace(text.find(old_part), old_part.size(), new_part);
}

inline auto are_near(const std::vector<float>& expected, float margin = 1e-5F) {
    return ::testing::Pointwise(::testing::NanSensitiveFloatNear(margin), expected);
}

/// Reading and compiling give one error, where the text has `@`.
inline void expect_refusal(const std::string& name, std::string text, const std::string& message) {
    SCOPED_TRACE(text);
    const std::vector<std::string> marks = take_marks(text);
    Diagnostics diagnostics;
    const std::optional<fuzzy::System> system = read_system(name, text, diagnostics);
    ASSERT_FALSE(system && fuzzy::compile(*system, diagnostics));
    const Error error = diagnostics.to_error();
    std::vector<std::string> places;
    for (const Diagnostic& found : error.diagnostics())
        places.push_back(std::to_string(found.line) + ":" + std::to_string(found.column));
    EXPECT_EQ(places, marks) << error.message();
    EXPECT_THAT(error.message(), ::testing::HasSubstr(message));
}

}  // namespace formic::testing
