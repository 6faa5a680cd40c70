/* runtime/invoke/direct/direct.h: linking the commonest call sites without running their bootstrap methods.
 *
 * The library would build a graph of method handles for each, which takes milliseconds to make and a chain of
 * calls to run. Here a site gets one static method that behaves the same. Each function returns it as
 * runtime/invoke/linkage.h describes. It returns NULL with nothing pending if the site is unusual or wrong in
 * any way, which leaves the site and its error messages to the library. They May GC. */
#pragma once

#include "runtime/invoke/bootstrap.h"
#include "runtime/native_methods.h"

Method *direct_link_call_site(Thread *self, const Bootstrap *site, Handle appendix);

/* For LambdaMetafactory's metafactory and altMetafactory. */
Method *direct_link_lambda(Thread *self, const Bootstrap *site, Handle appendix);
Method *direct_link_alternative_lambda(Thread *self, const Bootstrap *site, Handle appendix);

/* For StringConcatFactory.makeConcatWithConstants. */
Method *direct_link_concatenation(Thread *self, const Bootstrap *site, Handle appendix);

/* For ObjectMethods.bootstrap. */
Method *direct_link_record_method(Thread *self, const Bootstrap *site, Handle appendix);

/* For SwitchBootstraps' typeSwitch and enumSwitch. */
Method *direct_link_type_switch(Thread *self, const Bootstrap *site, Handle appendix);
Method *direct_link_enum_switch(Thread *self, const Bootstrap *site, Handle appendix);

/* For a call of the signature polymorphic method at `index`. */
Method *direct_link_var_handle(Thread *self, Class *holder, unsigned index);
