/* The stand-in git.exe: it has server.py run each call. In Python it starts so slowly that hooks run out of time.
 *
 * It sends the working folder, the number of arguments, the arguments and the environment, each as UTF-16 with a NUL
 * after it; then an empty text, and its input. It gets the exit code, the output's size, the output and the errors.
 */
#include <winsock2.h>
#include <direct.h>
#include <stdio.h>

static SOCKET server;
static char buffer[1 << 16];

static void send_text(const wchar_t *text) {
    send(server, (const char *)text, (wcslen(text) + 1) * sizeof(wchar_t), 0);
}

/* Copies from the server until `left` bytes are done, or it has no more. */
static void pass_on(DWORD stream, DWORD left) {
    int size;
    DWORD written;
    while (left && (size = recv(server, buffer, min(left, sizeof buffer), 0)) > 0) {
        WriteFile(GetStdHandle(stream), buffer, size, &written, NULL);
        left -= size;
    }
}

int wmain(int count, wchar_t **arguments, wchar_t **environment) {
    WSADATA version;
    WSAStartup(MAKEWORD(2, 2), &version);
    struct sockaddr_in address = {AF_INET, htons(9418), {.S_un.S_addr = htonl(INADDR_LOOPBACK)}};
    server = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(server, (struct sockaddr *)&address, sizeof address)) {
        fputs("the stand-in git has no server\n", stderr);
        return 128;
    }

    wchar_t number[16];
    send_text(_wgetcwd(NULL, 0));
    send_text(_itow(count - 1, number, 10));
    for (int i = 1; i < count; i++) send_text(arguments[i]);
    for (; *environment; environment++) send_text(*environment);
    send_text(L"");
    DWORD size;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), buffer, sizeof buffer, &size, NULL) && size)
        send(server, buffer, size, 0);
    shutdown(server, SD_SEND);

    struct { DWORD code, output_size; } head = {128, 0};
    recv(server, (char *)&head, sizeof head, MSG_WAITALL);
    pass_on(STD_OUTPUT_HANDLE, head.output_size);
    pass_on(STD_ERROR_HANDLE, MAXDWORD);
    return head.code;
}
