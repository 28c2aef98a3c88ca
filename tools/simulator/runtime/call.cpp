// The boundary of a call into the runtime or a library.
#include "simulator/runtime/call.h"

#include "simulator/process/inside.h"
#include "simulator/process/status_use.h"
#include "simulator/runtime/region_findings.h"

namespace cuclinic::sim {

Call::Call(Context& call_context, const CallTraits& call_traits, const Stack* call_stack)
    : context(call_context),
      process(context.process),
      traits(call_traits),
      name(traits.name),
      stack(call_stack),
      description(name),
      must_fail_(process.must_fail(name)) {
    process.observers.tell(&RuntimeObserver::call_begins, CallSite{traits, stack, attempt});
}

Call::~Call() {
    if (!failed_) {
        process.observers.tell(&RuntimeObserver::call_succeeded, CallSite{traits, stack, attempt});
    }
    default_stream_is_per_thread = false;
}

Stream& Call::stream(StreamHandle handle) {
    if (context.collects_commands()) {
        return context.unordered_stream();  // a graph's node has no stream of its own
    }
    Stream& named = named_stream(handle);
    if (named.kind == Stream::Kind::legacy) {
        context.captures.allow_legacy_stream(stack);
    }
    return named;
}

bool Call::is_captured(StreamHandle handle) {
    bool captured = false;
    error_from([&] { captured = context.builds_graph(named_stream(handle)); });
    return captured;
}

Stream& Call::named_stream(StreamHandle handle) {
    constexpr std::uintptr_t legacy = 1;
    constexpr std::uintptr_t per_thread = 2;
    const auto number = reinterpret_cast<std::uintptr_t>(handle);
    if (number == per_thread || (number == 0 && default_stream_is_per_thread)) {
        return context.queue.thread_stream();
    }
    if (number <= legacy) {
        return context.queue.legacy_stream();
    }
    require_handle(handle, "stream");
    return *static_cast<Stream*>(const_cast<void*>(handle));
}

void Call::require_handle(const void* handle, const char* what, bool closes) {
    if (!(closes ? close_handle(handle, what) : use_handle(handle, what))) {
        throw Refusal{context.handles.died_in_reset(handle) ? Error::context_destroyed
                                                            : Error::invalid_handle};
    }
}

Command Call::command(Action action) const {
    Command command{std::make_shared<Action>(std::move(action)), &traits, description, stack};
    command.duration = command.computes() ? launch_overhead : 0;
    return command;
}

void Call::finish_waiting(bool shows_output) {
    if (shows_output) {
        context.executor.flush_output();
    }
    if (sticky_error() != Error::none) {
        throw Refusal{sticky_error()};
    }
}

Error Call::enqueue(StreamHandle handle, std::function<void(Work&)> work) {
    if (sticky_error() != Error::none) {
        return sticky_error();
    }
    return error_from(
        [&] { context.submit(stream(handle), command(LibraryRoutine{std::move(work)})); });
}

Error Call::wait(StreamHandle handle) {
    return error_from([&] {
        context.captures.allow_waiting_for(stream(handle), stack);
        context.queue.wait(context.queue.mark(stream(handle)));
        finish_waiting();
    });
}

bool Call::reaches(const Region& host_region, bool writes) {
    auto finding =
        host_region.empty() ? std::nullopt : host_region_fault(process.memory, host_region, writes);
    if (finding) {
        if (host_region.name != nullptr) {
            finding->details.push_back(std::string("the pointer is the argument ") +
                                       host_region.name);
        }
        report(std::move(*finding), FindingSource::refused_call);
    }
    return !finding;
}

bool Call::host_access(const Region& region, bool writes) {
    if (!reaches(region, writes)) {
        return false;
    }
    process.observers.tell(&RuntimeObserver::call_touches, CallSite{traits, stack, attempt}, region,
                           writes ? HostUse::write : HostUse::read);
    return true;
}

void Call::open_handle(const void* handle, const char* what) {
    context.handles.open(handle, what, stack);
    process.observers.tell(&RuntimeObserver::acquired,
                           Resource{address_of(handle), stack, nullptr, nullptr, what});
}

bool Call::use_handle(const void* handle, const char* what) {
    return !report_if(context.handles.fault(handle, what, name, false));
}

bool Call::close_handle(const void* handle, const char* what) {
    if (report_if(context.handles.fault(handle, what, name, true))) {
        return false;
    }
    context.handles.close(handle, stack);
    process.observers.tell(&RuntimeObserver::released, address_of(handle), stack);
    return true;
}

bool Call::report_if(const std::optional<Finding>& refusal) {
    if (refusal) {
        report(*refusal, FindingSource::refused_call);
    }
    return refusal.has_value();
}

void Call::fail(std::string status_name, std::string reason) {
    add_failure({&traits, description, std::move(status_name), "", std::move(reason), stack});
}

void Call::fail(const Refusal& refusal) {
    add_failure({&traits, description, error_name(refusal.error), error_text(refusal.error),
                 refusal.reason, stack, nullptr, refusal.tag, attempt, refusal.on_any_card,
                 refusal.advice});
}

void Call::add_failure(FailedCall failure) {
    failed_ = true;
    const bool noticed = returns_status && status_is_read(stack->returns);
    const bool after_main = failure.status == error_name(Error::unloading);
    failure.forbidden = after_main && process.settings.no_calls_after_main;
    if (sticky_error() != Error::none) {
        // In a test of error handling, a clean-up call that stumbles on the error is too late: the
        // program has already taken the results of a copy that failed.
        bool& dropped = context.executor.copy_dropped_sticky_error;
        dropped |= !noticed && traits.role == CallRole::transfers;
        const bool is_late =
            dropped && traits.role == CallRole::frees && !process.settings.failure.call.empty();
        if (noticed && !is_late) {
            process.observers.tell(&RuntimeObserver::old_error_read, stack, true);
        }
    } else if (!explained_ && (noticed || !after_main || failure.forbidden)) {
        if (must_fail_) {
            failure.reason = "this run made it fail, as any call can";
        }
        needs_unoptimised_run |= returns_status && !noticed;
        failure.returns_status = returns_status;
        failure.noticed_at = noticed ? stack : nullptr;
        process.observers.tell(&RuntimeObserver::call_failed, failure);
    }
}

void Call::report(Finding finding, FindingSource source) {
    explained_ = true;
    finding.place = stack->place();
    finding.context = description;
    if (std::ranges::find(finding.tags, name) == finding.tags.end()) {
        finding.tags.emplace_back(name);
    }
    process.findings->submit(std::move(finding), source);
}

}  // namespace cuclinic::sim
