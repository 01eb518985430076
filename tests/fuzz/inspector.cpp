// What a page asks, behind the HTTP library: a command, or a route with its query, on each line.
#include <future>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "fuzz/input.hpp"
#include "fuzz/targets.hpp"
#include "inspector/live.hpp"
#include "saving/garrison.hpp"

namespace formic::fuzz {
namespace {

constexpr std::size_t most_requests = 6;

void request(inspector::Session& session, std::string_view line) {
    try {
        if (line.starts_with('{')) return session.command(inspector::Json::parse(line));
        const std::vector<std::string_view> parts = split(line, "&");
        inspector::Query query;
        for (const std::string_view part : std::span(parts).subspan(1))
            query.emplace(split(part, "=").front(), split(part, "=").back());
        inspector::to_text(session.answer(parts.front(), query));
    } catch (const inspector::RequestError&) {
        return;
    } catch (const inspector::Json::exception&) {
        return;
    }
}

}  // namespace

std::vector<std::string> inspector_seeds() {
    const testing::DrilledGarrison garrison;
    const std::string id = fmt::format("{}.{}", garrison.men[0].row, garrison.men[0].generation);
    const std::string agent = R"("agent": ")" + id + '"';
    std::vector<std::string> seeds;
    for (const std::string& order : std::vector<std::string>{
             R"("speed", "speed": 2)", R"("unbreak", "id": 1)", R"("global", "name": "night", "value": true)",
             R"("break", "behavior": "knight", "state": "shout", "condition": "in(march) or rival.hp < 50")",
             R"("param", "behavior": "knight", "name": "courage", "value": 4)",
             R"("set", "name": "post", "value": [1, 2], )" + agent,
             R"("set", "name": "mood", "value": "sad", )" + agent,
             R"("send", "behavior": "knight", "event": "hit", "fields": {"damage": 3}, )" + agent})
        seeds.push_back(R"({"do": )" + order + "}\n" + R"({"do": "step"})");
    for (const std::string& look :
         {"frame&tick=6&view=0,0,9,9&agent=" + id, "history&from=0&to=7&agent=" + id,
          std::string("search&text=kni&offset=1"), std::string("frame\nchart&id=0")})
        seeds.push_back(R"({"do": "step"})" + ("\n" + look));
    return seeds;
}

void inspector_requests(std::string_view input) {
    testing::DrilledGarrison garrison;
    inspector::Session session("fuzz");
    inspector::Live live(session, garrison.world, 1);
    live.keep_pace(true);
    std::vector<std::string_view> lines = split(input, "\n");
    lines.resize(std::min(lines.size(), most_requests));
    for (const std::string_view line : lines) {
        session.note_visit();
        auto answer = std::async(std::launch::async, request, std::ref(session), line);
        for (bool answered = false; !answered;) {
            answered = answer.wait_for(std::chrono::microseconds(200)) == std::future_status::ready;
            if (live.poll()) accepted(garrison.world.tick(0.25));
        }
        answer.get();
    }
    live.detach();
}

}  // namespace formic::fuzz
