#include "inspector/board.hpp"

#include <nlohmann/json.hpp>

namespace formic::inspector {
namespace {

constexpr std::size_t most_added_notices = 20;
constexpr std::size_t most_notices_at_once = 100;

Json describe_breakpoint(const Breakpoint& breakpoint) {
    Json shown{{"id", breakpoint.id}, {"behavior", breakpoint.behavior}, {"hits", breakpoint.hits}};
    if (breakpoint.state) shown["state"] = *breakpoint.state;
    if (breakpoint.condition) shown["condition"] = *breakpoint.condition;
    if (breakpoint.agent != Agent{}) shown["agent"] = json_of(breakpoint.agent, breakpoint.agent_name);
    if (!breakpoint.error.empty()) shown["error"] = breakpoint.error;
    return shown;
}

Json describe_notice(const Notice& notice) {
    constexpr std::array kinds{"reload", "check", "fault", "scenario"};
    constexpr std::array severities{"info", "warning", "error"};
    Json shown{{"id", notice.id},
               {"kind", kinds[static_cast<std::size_t>(notice.kind)]},
               {"severity", severities[static_cast<std::size_t>(notice.severity)]},
               {"text", notice.diagnostic.text},
               {"tick", notice.tick}};
    if (!notice.behavior.empty()) shown["behavior"] = notice.behavior;
    if (notice.state) shown["state"] = *notice.state;
    if (notice.diagnostic.line > 0) shown["place"] = json_of(notice.diagnostic);
    if (notice.agent != Agent{}) shown["agent"] = json_of(notice.agent, notice.agent_name);
    return shown;
}

std::vector<Notice> notices_of(const Migration& migration) {
    Migration kept;
    std::vector<Notice> notices(1, {.severity = Notice::Severity::Info});
    for (const Change& change : migration.changes) {
        if (change.fate == Change::Fate::Kept) {
            kept.changes.push_back(change);
            continue;
        }
        const std::string lines = Migration{{change}}.message();  // The first only counts what was kept.
        Notice& notice = notices.emplace_back(
            Notice{.severity = change.fate == Change::Fate::Added ? Notice::Severity::Info
                                                                  : Notice::Severity::Warning,
                   .diagnostic = {lines.substr(lines.find_first_not_of("\n ", lines.find('\n')))},
                   .behavior = change.behavior});
        if (change.part != Change::Part::Variable) notice.state = change.name;
    }
    notices[0].diagnostic.text = "Reloaded. " + kept.message();
    return notices;
}

}  // namespace

void Board::set(const Standing& standing) {
    const std::lock_guard lock(mutex_);
    standing_ = standing;
}

Standing Board::standing() {
    const std::lock_guard lock(mutex_);
    return standing_;
}

void Board::add(Notice notice) {
    const Notice::Kind kind = notice.kind;
    post(kind, most_added_notices - 1, {std::move(notice)});
}

void Board::replace(Notice::Kind kind, std::vector<Notice> notices) {
    if (notices.size() > most_notices_at_once) {
        const std::size_t more = notices.size() - most_notices_at_once;
        notices.resize(most_notices_at_once);
        notices.push_back({kind, Notice::Severity::Info, {"and " + std::to_string(more) + " more"}});
    }
    post(kind, 0, std::move(notices));
}

void Board::show_reload(const Result<Migration>& outcome) {
    if (outcome) return replace(Notice::Kind::Reload, notices_of(*outcome));
    std::vector<Notice> errors;
    for (const Diagnostic& diagnostic : outcome.error().diagnostics())
        errors.push_back({.diagnostic = diagnostic});
    replace(Notice::Kind::Reload, std::move(errors));
}

void Board::post(Notice::Kind kind, std::size_t kept, std::vector<Notice> notices) {
    const std::lock_guard lock(mutex_);
    auto all = std::make_shared<std::vector<Notice>>();
    auto left = static_cast<std::size_t>(
        std::ranges::count_if(*notices_, [&](const Notice& old) { return old.kind == kind; }));
    for (const Notice& old : *notices_) {
        if (old.kind != kind || left-- <= kept) all->push_back(old);
    }
    for (Notice& notice : notices) {
        notice.id = ++last_id_;
        notice.tick = standing_.tick;
        all->push_back(std::move(notice));
    }
    notices_ = std::move(all);
}

Json Board::describe() {
    std::unique_lock lock(mutex_);
    const Standing now = standing_;
    const auto notices = notices_;
    lock.unlock();
    Json status{{"title", title_},
                {"live", now.live},
                {"paused", now.paused},
                {"tick", now.tick},
                {"time", now.time},
                {"firstTick", now.first_tick},
                {"pastNote", now.past_note},
                {"speed", now.speed ? Json(*now.speed) : Json()},
                {"revision", now.revision},
                {"breakpoints", Json::array()},
                {"hit", nullptr},
                {"notices", Json::array()}};
    for (const Breakpoint& breakpoint : *now.breakpoints)
        status["breakpoints"].push_back(describe_breakpoint(breakpoint));
    for (const Notice& notice : *notices) status["notices"].push_back(describe_notice(notice));
    if (now.hit)
        status["hit"] = {{"breakpoint", now.hit->breakpoint},
                         {"agent", json_of(now.hit->agent, now.hit->agent_name)},
                         {"tick", now.hit->tick}};
    return status;
}

}  // namespace formic::inspector
