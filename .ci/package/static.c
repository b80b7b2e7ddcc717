/* What the packaged programs need in order to be static. */
#include <nss.h>

/* Left alone, glibc would load the name services that the machine lists, and those were built for
 * another glibc, or do not exist. This is why the linker's warnings about them do not apply. */
__attribute__((constructor)) static void use_built_in_services(void)
{
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
}

/* libgit2's own would bring in Kerberos, which has no static build. tama reaches no remote. */
int git_http_auth_negotiate(void *context, const void *url);

int git_http_auth_negotiate(void *context, const void *url)
{
    (void)context, (void)url;
    return -1;
}
