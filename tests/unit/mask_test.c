#include "tests/unit/support.h"

#include "scanner/base/buf.h"
#include "scanner/base/mask.h"

static void assert_masked(const char *text, const char *expected)
{
    assert_str(mask_secrets(test_arena(), str_from(text)), expected);
}

static void hides_secret_values(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"API_KEY=abc vercel deploy --token xyz",
         "API_KEY=[masked] vercel deploy --token [masked]"},
        {"PGPASSWORD='p@$$w;rd' psql", "PGPASSWORD='[masked]' psql"},
        {"x --password \"correct horse\" y", "x --password \"[masked]\" y"},
        {"x --client-secret=hunter; ls", "x --client-secret=[masked]; ls"},
        {"AWS_SECRET_ACCESS_KEY=wJalrXUtn/K7MDENG/bPxRfiCY aws",
         "AWS_SECRET_ACCESS_KEY=[masked] aws"},
        {"aws configure set aws_secret_access_key wJalrXUtnFEMI/K7MDENG",
         "aws configure set aws_secret_access_key [masked]"},
        {"STRIPE_KEY=0123456789abcdef run", "STRIPE_KEY=[masked] run"},
        {"{\"refresh_token\": \"abc\"}", "{\"refresh_token\": \"[masked]\"}"},
        {"-d \"{\\\"password\\\":\\\"abc\\\"}\"", "-d \"{\\\"password\\\":\\\"[masked]\\\"}\""},
        {"env[\"GH_TOKEN\"] = 'abc'", "env[\"GH_TOKEN\"] = '[masked]'"},
        {"password: hunter\nuser: dev", "password: [masked]\nuser: dev"},
        {"-H 'Authorization: Bearer abc' x", "-H 'Authorization: Bearer [masked]' x"},
        {"-H \"X-Api-Key:a1b2\" x", "-H \"X-Api-Key:[masked]\" x"},
        {"psql postgres://dev:p@ss@db/app", "psql postgres://dev:[masked]@db/app"},
        {"https://0123456789abcdef@host/a", "https://[masked]@host/a"},
        {"https://host/a?access_token=abc&page=2", "https://host/a?access_token=[masked]&page=2"},
        {"curl -s -u dev:hunter host", "curl -s -u dev:[masked] host"},
        {"mysql -uroot -phunter app", "mysql -uroot -p[masked] app"},
        {"docker login -u dev -p hunter host", "docker login -u dev -p [masked] host"},
        {"sshpass -p 'a b' ssh -p 22 host", "sshpass -p '[masked]' ssh -p 22 host"},
        {"security import a.p12 -k ci.keychain -P hunter -T /usr/bin/codesign",
         "security import a.p12 -k ci.keychain -P [masked] -T /usr/bin/codesign"},
        {"(security set-key-partition-list -S apple: -s -k my.word)",
         "(security set-key-partition-list -S apple: -s -k [masked])"},
        {"security set-keychain-password -o old -p 'a b' x",
         "security set-keychain-password -o [masked] -p '[masked]' x"},
        {"openssl rsa -passin pass:hunter -passout 'pass:a b' -key x",
         "openssl rsa -passin pass:[masked] -passout 'pass:[masked]' -key x"},
        {"openssl pkcs12 -password pass:hunter", "openssl pkcs12 -password [masked]"},
        {"openssl enc -k hunter -in a", "openssl enc -k [masked] -in a"},
        {"keytool -storepass abc -destkeypass def -new ghi",
         "keytool -storepass [masked] -destkeypass [masked] -new [masked]"},
        {"ssh-keygen -p -P old -N new -f k", "ssh-keygen -p -P [masked] -N [masked] -f k"},
        {"7z x -phunter a.7z; unzip -P hunter a.zip",
         "7z x -p[masked] a.7z; unzip -P [masked] a.zip"},
        {"smbclient -U dev%hunter //host/a", "smbclient -U dev%[masked] //host/a"},
        {"echo hunter | sudo -S ls", "echo [masked] | sudo -S ls"},
        {"echo -n 'a b'|/usr/bin/sudo -kS bash -c x",
         "echo -n '[masked]'|/usr/bin/sudo -kS bash -c x"},
        {"printf '%s\\n' \"a|b\" | docker login --password-stdin",
         "printf '%s\\n' \"[masked]\" | docker login --password-stdin"},
        {"security import a -P 'x;y (z)/1' -A; ls", "security import a -P '[masked]' -A; ls"},
        {"security import a -P pa\\$\\$word; ls", "security import a -P [masked]; ls"},
        {"jarsigner -storepass my.word a.jar", "jarsigner -storepass [masked] a.jar"},
        {"yes hunter | sudo -S ls", "yes [masked] | sudo -S ls"},
        {"cat <<EOF | sudo -S ls\nhunter\nEOF", "cat <<EOF | sudo -S ls\n[masked]\nEOF"},
        {"echo dev:hunter | chpasswd", "echo [masked] | chpasswd"},
        {"sudo -S ls <<< hunter; ls", "sudo -S ls <<< [masked]; ls"},
        {"sudo -S ls <<EOF\nhunter\nEOF", "sudo -S ls <<EOF\n[masked]\nEOF"},
        {"htpasswd -b .htpasswd dev hunter; ls", "htpasswd -b .htpasswd dev [masked]; ls"},
        {"htpasswd -nbBC 10 dev 'a b' 2>/dev/null", "htpasswd -nbBC 10 dev '[masked]' 2>/dev/null"},
        {"H=$(htpasswd -n -b dev hunter) up", "H=$(htpasswd -n -b dev [masked]) up"},
        {"sh -c 'htpasswd -bc \\\n f dev hunter' && ls",
         "sh -c 'htpasswd -bc \\\n f dev [masked]' && ls"},
        {"openssl passwd -6 -salt x hunter >out", "openssl passwd -6 -salt x [masked] >out"},
        {"mkpasswd -m sha-512 hunter # new", "mkpasswd -m sha-512 [masked] # new"},
        {"mysqladmin -pold password new", "mysqladmin -p[masked] password [masked]"},
        {"rabbitmqctl add_user dev hunter", "rabbitmqctl add_user dev [masked]"},
        {"dscl . -passwd /Users/dev old new", "dscl . -passwd /Users/dev [masked] [masked]"},
        {"nmcli d wifi connect a password b", "nmcli d wifi connect a password [masked]"},
        {"psql -c \"ALTER USER dev PASSWORD 'a'\"",
         "psql -c \"ALTER USER dev PASSWORD '[masked]'\""},
        {"CREATE USER dev IDENTIFIED BY 'a';", "CREATE USER dev IDENTIFIED BY '[masked]';"},
        {"echo ghp_0123456789abcdefgh | x", "echo [masked] | x"},
        {"deploy Zx81Qp0aaBBccDD22eeFF33gg", "deploy [masked]"},
        {"-----BEGIN EC PRIVATE KEY-----\naaaaaaaaaaaaaaaaaaaaaaaaaaaa\nbb==\n-----END",
         "-----BEGIN EC PRIVATE KEY-----\n[masked]\n-----END"},
        {"TOKEN=abc$(gh auth token)", "TOKEN=[masked]$(gh auth token)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_masked(cases[i][0], cases[i][1]);
}

static void keeps_what_a_text_does(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "",
        "git checkout 4b825dc642cb6eb9a060e54bf8d69288fbee4904 && mkdir -p out",
        "vercel deploy --token \"$VERCEL_TOKEN\"",
        "TOKEN=$(gh auth token) API_KEY=`op read x` run",
        "curl -H \"Authorization: Bearer $(gh auth token)\" host",
        "GH_TOKEN= gh auth login",
        "echo \"password: \"; aws sso login; echo \"done\"",
        "echo 'token=';reboot;echo 'x'",
        "SECRET=~/.codex/auth.json; cp $SECRET out",
        "TOKEN=node_modules/left-pad; rm -r $TOKEN",
        "token = \".credentials.json\"",
        "const secret = fs.readFileSync(store)",
        "upload(token=token, password=config.password)",
        "git -c credential.helper=osxkeychain fetch",
        "gh auth status --show-token && tool --no-password login",
        "docker login --password-stdin host; mkdir -p out",
        "mysql -p app",
        "htpasswd -c .htpasswd dev; mkpasswd -m sha-512; dscl . -passwd /Users/dev",
        "htpasswd -b f dev \"$(gh auth token)\"; htpasswd -nb dev $PASSWORD",
        "openssl passwd -in list; echo 'mkpasswd ';reboot;echo 'x'",
        "echo 'security import -P ';reboot;echo 'x'",
        "security find-identity -v -p codesigning; openssl req -keyout a -passin env:NAME",
        "echo \"$PASSWORD\" | sudo -S ls; echo $(gh auth token) | x --password-stdin",
        "echo 'aws sso login' | sudo -S sh; echo text | sudo tee /etc/passwd",
        "echo text | sudo sort -S 1G; echo text || sudo -S ls",
        "sudo -S ls; cat <<EOF\ntext\nEOF",
        "gh auth token --hostname host1 && grep token src1/notes",
        "sort --key 2 names",
        "git clone ssh://git@host/a/b",
        "cp /tmp/Zx81Qp0aaBBccDD22eeFF33gg/auth.json TestParsesUtf8AndBase64Input",
        "npm run token:refresh",
        "echo '-----BEGIN PRIVATE KEY-----\naws sso login",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_masked(cases[i], cases[i]);
}

/* Each of these would take hours if any step looked ahead without bound. */
static void is_linear_on_repeated_openings(void **state)
{
    (void)state;
    static const char *const pieces[] = {"key=",    "token=./",  "token='.",  "a://",
                                         "a:",      "curl -u",   "echo '",    "kinit <<",
                                         " pass:$", "mkpasswd ", "mkpasswd '"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        Arena arena = {0};
        Buf text = {.arena = &arena};
        while (text.len < 1000000)
            buf_add(&text, str_from(pieces[i]));
        buf_add(&text, S(" ; reboot"));
        assert_true(str_ends(mask_secrets(&arena, buf_str(&text)), S(" ; reboot")));
        arena_release(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hides_secret_values),
        cmocka_unit_test(keeps_what_a_text_does),
        cmocka_unit_test(is_linear_on_repeated_openings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
