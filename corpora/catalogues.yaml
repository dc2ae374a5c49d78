title: German gettext catalogues of five open-source projects
terms: BSD, except django-allauth (MIT) and Weblate (GPL-3.0)
citation: the translators of Django, django-allauth, django CMS, Sphinx and Weblate
languages: [en, de]
splits: [train]
command: pip install --no-deps --target {folder}/train django django-allauth django-cms sphinx weblate
files:
  train:
    - train/allauth/locale/de/LC_MESSAGES/django.po
    - train/cms/locale/de/LC_MESSAGES/django.po
    - train/cms/locale/de/LC_MESSAGES/djangojs.po
    - train/django/conf/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/admin/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/admin/locale/de/LC_MESSAGES/djangojs.po
    - train/django/contrib/admindocs/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/auth/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/contenttypes/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/flatpages/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/gis/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/humanize/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/postgres/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/redirects/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/sessions/locale/de/LC_MESSAGES/django.po
    - train/django/contrib/sites/locale/de/LC_MESSAGES/django.po
    - train/sphinx/locale/de/LC_MESSAGES/sphinx.po
    - train/weblate/locale/de/LC_MESSAGES/django.po
    - train/weblate/locale/de/LC_MESSAGES/djangojs.po
