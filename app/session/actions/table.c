// The groups of actions, in the order of the help: the session's own, and then each view's.
#include "app/session/view.h"
#include "loop/memory.h"

extern const action_group work_actions, page_actions, editing_actions, stage_actions, talk_actions,
    slide_actions;

const action_group *action_group_at(size_t index) {
    static const action_group *const own[] = {&work_actions,  &page_actions, &editing_actions,
                                              &stage_actions, &talk_actions, &slide_actions};
    if (index < LL_COUNT(own)) {
        return own[index];
    }
    index -= LL_COUNT(own);
    for (const view *const *view = views; *view; view++) {
        if ((*view)->actions && index-- == 0) {
            return (*view)->actions;
        }
    }
    return NULL;
}
