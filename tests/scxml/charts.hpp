// Small charts, and checks of what they do.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "scxml/session.hpp"

namespace formic::testing {

inline std::string chart(const std::string& body, const std::string& attributes = "") {
    return "<scxml xmlns='http://www.w3.org/2005/07/scxml' " + attributes + ">\n" + body + "\n</scxml>";
}

inline std::string on_entry(const std::string& actions, const std::string& data = "",
                            const std::string& rest = "") {
    return chart("<datamodel>" + data + "</datamodel><state id='s'><onentry>\n" + actions + "</onentry>" +
                 rest + "</state>");
}

inline std::string repeat(const std::string& text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += text;
    return result;
}

/// Runs the check on the chart, and on the YAML that it is converted to.
inline void run(const std::string& text, const std::function<void(Session&)>& check,
                std::initializer_list<NamedValue> values = {}) {
    const auto program = load_text({"test.scxml", text});
    ASSERT_TRUE(program) << program.error().message();
    Session original(*program, values);
    check(original);
    const std::string yaml = as_yaml({"test.scxml", text});
    SCOPED_TRACE(yaml);
    const auto converted = load_text({"test.yaml", yaml});
    ASSERT_TRUE(converted) << converted.error().message();
    Session copy(*converted, values);
    check(copy);
}

inline void expect_log(const std::string& text, const std::string& log,
                       std::initializer_list<NamedValue> values = {}) {
    run(
        text, [&](Session& session) { EXPECT_EQ(session.log(), log) << text; }, values);
}

inline void expect_refusal(const std::string& text, const std::string& message) {
    const auto program = load_text({"test.scxml", text});
    ASSERT_FALSE(program) << text;
    EXPECT_THAT(program.error().message().substr(0, 1000), ::testing::HasSubstr(message));
}

inline const std::string log_events = "<transition event='*'><log expr='_event.name'/></transition>";

}  // namespace formic::testing
