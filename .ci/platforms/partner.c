/* A Windows program that plays the GUI or the misbehaving engine in the checks of windows.py. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

/* A GUI that closes the engine's stdout during an endless search, and leaves its stdin open. */
static int hang_up(char *command) {
    static const char script[] = "newgame reversi\nsolve\n";
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION engine;
    HANDLE commands, replies;
    char reply[64];
    DWORD bytes, status;

    CreatePipe(&start.hStdInput, &commands, &inherited, 0);
    CreatePipe(&replies, &start.hStdOutput, &inherited, 0);
    SetHandleInformation(commands, HANDLE_FLAG_INHERIT, 0);
    SetHandleInformation(replies, HANDLE_FLAG_INHERIT, 0);
    if (!CreateProcessA(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &engine)) return 10;
    CloseHandle(start.hStdOutput);
    WriteFile(commands, script, sizeof script - 1, &bytes, NULL);
    if (!ReadFile(replies, reply, sizeof reply, &bytes, NULL)) return 11;
    if (WaitForSingleObject(engine.hProcess, 500) != WAIT_TIMEOUT) return 12;
    CloseHandle(replies);
    if (WaitForSingleObject(engine.hProcess, 30000) == WAIT_TIMEOUT) TerminateProcess(engine.hProcess, 13);
    GetExitCodeProcess(engine.hProcess, &status);
    return (int)status;
}

/* An engine that starts a child process and then hangs. */
static int parent(void) {
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    char command[] = "partner.exe child";

    if (CreateProcessA(NULL, command, NULL, NULL, FALSE, 0, NULL, NULL, &start, &child)) Sleep(120000);
    return 1;
}

/* Holds held.txt open. Windows cannot delete an open file, so "release" succeeds only once this process is dead. */
static int child(void) {
    if (fopen("held.txt", "w")) Sleep(120000);
    return 1;
}

int main(int argc, char **argv) {
    if (argc == 3 && !strcmp(argv[1], "hang-up")) return hang_up(argv[2]);
    if (argc == 2 && !strcmp(argv[1], "parent")) return parent();
    if (argc == 2 && !strcmp(argv[1], "child")) return child();
    return argc == 2 && !strcmp(argv[1], "release") ? !DeleteFileA("held.txt") : 2;
}
